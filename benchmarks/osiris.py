"""Run OSIRIS 4.1, a peer that you build yourself, on a folder of labelled images.

    python -m benchmarks.osiris PROGRAM PARAMETERS IMAGES [--impostors 2000] [--limit N]

PARAMETERS is OSIRIS's folder with filters.txt and points.txt. IMAGES holds <identity>/<file>.
"""

import argparse
import itertools
import resource
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.common import labelled_images
from collarette.core import images
from collarette.core.eye import Floats, Grey
from collarette.core.validation import rates

_STORED = {"iris codes": "_code.bmp", "normalized masks": "_mano.bmp"}


@dataclass(frozen=True)
class Osiris:
    """The peer, with the ranges of diameter in pixels that it must be told for each sensor."""

    program: Path
    parameters: Path
    pupil: Sequence[int] = (50, 160)
    iris: Sequence[int] = (160, 280)

    def localization_ms(self, pictures: Sequence[Grey]) -> float:
        """CPU milliseconds to localize and unwrap an image, less start-up and reading."""
        with tempfile.TemporaryDirectory() as folder:
            names = self._prepare(Path(folder), pictures)
            busy = self._run(Path(folder), names, ["segmentation", "normalization"], {})
            idle = self._run(
                Path(folder), names, [], {"Load masks": "./", "Suffix for masks of iris": ".bmp"}
            )
        return 1000 * (busy - idle) / len(pictures)

    def scores(
        self, pictures: Sequence[Grey], labels: Sequence[str], impostors: int | None = None
    ) -> tuple[Floats, Floats]:
        """Distances of all genuine pairs, and of all impostor pairs or a seeded sample of them.

        A pair that OSIRIS could not score has an infinite distance.
        """
        pairs = np.column_stack(np.triu_indices(len(pictures), 1))
        same = np.equal(*np.array(labels)[pairs].T)
        strangers = np.random.default_rng(0).permutation(pairs[~same])[:impostors]
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            names = self._prepare(folder, pictures)
            saving = {f"Save {what}": "./" for what in _STORED}
            self._run(folder, names, ["segmentation", "normalization", "encoding"], saving)
            coded = {i for i in range(len(names)) if (folder / f"{i}_code.bmp").exists()}
            wanted = [(a, b) for a, b in np.vstack([pairs[same], strangers]).tolist()]
            listed = [names[i] for pair in wanted if coded.issuperset(pair) for i in pair]
            loading = {f"Load {what}": "./" for what in _STORED}
            self._run(folder, listed, ["matching"], loading | {"Save matching scores": "scores"})
            lines = map(str.split, (folder / "scores").read_text().splitlines())
            found = {(a, b): float(score) for a, b, score in lines}
        scores = np.array([found.get((names[a], names[b]), np.inf) for a, b in wanted])
        return scores[: same.sum()], scores[same.sum() :]

    def _prepare(self, folder: Path, pictures: Sequence[Grey]) -> list[str]:
        for file in ("filters.txt", "points.txt"):
            shutil.copy(self.parameters / file, folder)
        names = [f"{number}.bmp" for number in range(len(pictures))]
        for name, pixels in zip(names, pictures, strict=True):
            (folder / name).write_bytes(images.encode(pixels, "bmp"))
        return names

    def _run(self, folder: Path, names: list[str], steps: list[str], more: dict[str, str]) -> float:
        """Run some of OSIRIS's steps, and return its CPU seconds."""
        options = {
            **{f"Process {step}": "yes" for step in steps},
            **{f"Suffix for {what}": suffix for what, suffix in _STORED.items()},
            "Use the mask provided by osiris": "yes",
            "Load List of images": "list.txt",
            "Load original images": "./",
            "Load Gabor filters": "filters.txt",
            "Load Application points": "points.txt",
            "Minimum diameter for pupil": self.pupil[0],
            "Maximum diameter for pupil": self.pupil[1],
            "Minimum diameter for iris": self.iris[0],
            "Maximum diameter for iris": self.iris[1],
            "Width of normalized image": 512,
            "Height of normalized image": 64,
            **more,
        }
        (folder / "list.txt").write_text("\n".join(names))
        (folder / "process.ini").write_text("".join(f"{k} = {v}\n" for k, v in options.items()))
        before = _children_cpu()
        subprocess.run([self.program, folder], check=True, stdout=subprocess.DEVNULL)
        return _children_cpu() - before


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("program", "parameters", "images"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--impostors", type=int, help="impostor pairs to sample (default: all)")
    parser.add_argument("--limit", type=int, help="use only the first images")
    parser.add_argument("--pupil", type=int, nargs=2, default=Osiris.pupil, help="diameters")
    parser.add_argument("--iris", type=int, nargs=2, default=Osiris.iris, help="diameters")
    given = parser.parse_args()

    peer = Osiris(given.program, given.parameters, given.pupil, given.iris)
    _, labels, pictures = zip(
        *itertools.islice(labelled_images(given.images), given.limit), strict=True
    )
    print(f"localize and unwrap: {peer.localization_ms(pictures[:20]):.1f} ms")
    genuine, impostor = peer.scores(pictures, labels, given.impostors)
    scored = [scores[np.isfinite(scores)] for scores in (genuine, impostor)]
    for name, every, some in zip(("genuine", "impostor"), (genuine, impostor), scored, strict=True):
        print(f"{name}: {some.mean():.3f} +- {some.std():.3f}, {len(some)} of {len(every)} scored")
    print(f"EER {rates.eer(genuine, impostor):.2%}, d' {rates.d_prime(*scored):.2f}")


if __name__ == "__main__":
    main()
