"""Whether validation catches planted faults, and what it costs.

python -m benchmarks.validation faults [--real FOLDER]
python -m benchmarks.validation speed [--identities 1000 --samples 10]
"""

import argparse
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from benchmarks.common import attempt, collarette, cpu_ms, labelled_images
from collarette.core import images
from collarette.core.eye import Grey
from tests.validation import databases
from tests.zips import write_folder

PLANTED = 10
"""Duplicates, and leaks, that are planted in one database."""


def speed(options: argparse.Namespace, scratch: Path) -> None:
    """Validate all pairs of a `vga` database, against the cost of only localizing its images."""
    database, workers = options.database or scratch / "database.zip", ("--workers", options.workers)
    if not options.database:
        size = ("--identities", options.identities, "--samples", options.samples)
        collarette("synthesize", *size, "--seed", 1, "-o", database, *workers)
    with zipfile.ZipFile(database) as archive:
        names = [name for name in archive.namelist() if name.startswith("images/")]
        baseline = cpu_ms(
            lambda data: attempt(images.decode(data)), [archive.read(name) for name in names[:200]]
        )
    run = collarette("validate", database, "-o", scratch / "report.zip", *workers)
    result, gabor = run.result, run.result["matchers"]["gabor"]
    pairs = gabor["genuine"]["pairs"] + gabor["impostor"]["pairs"]
    each = 1000 * run.cpu_seconds / result["images"]
    print(f"{result['images']:,} images, {pairs:,} pairs. {result['sampling']['method']}")
    print(f"{run.seconds:.0f} s on {options.workers} workers, {run.cpu_seconds:.0f} CPU s")
    print(f"{each:.1f} CPU ms an image: {each / baseline:.2f} times reading and localizing it")
    print(f"Largest process: {run.megabytes:.0f} MB")
    print(f"{result['summary']} EER {gabor['eer']:.3%}; {gabor['at_threshold']}")


def faults(options: argparse.Namespace, scratch: Path) -> None:
    """Validate a clean database, and then each fault planted in it."""
    if options.real:
        every = {
            f"{label}/{path.name}.png": each for path, label, each in labelled_images(options.real)
        }
    else:
        every = databases.drawn(2 * options.identities, 4, 1, "e", difficulty=options.difficulty)
    labels = list(dict.fromkeys(map(_label, every)))[: 2 * options.identities]
    ours = {name: each for name, each in every.items() if _label(name) in labels[::2]}
    theirs = {name: each for name, each in every.items() if _label(name) in labels[1::2]}
    planted = {
        f"twin-{name}" if _label(name) in labels[: 2 * PLANTED] and at % 2 else name: each
        for at, (name, each) in enumerate(ours.items())
    }
    firsts = list({_label(name): each for name, each in theirs.items()}.values())[:PLANTED]

    def leaks(least: int, step: int) -> dict[str, Grey]:
        return {
            f"leak-{at}/0.png": databases.disguised(each, least + step * at)
            for at, each in enumerate(firsts)
        }

    reference = ("--reference", _written(scratch / "reference", theirs))
    cases = {
        "clean": (ours, reference),
        f"{PLANTED} duplicates; {PLANTED} leaks turned 4° to 40°": (
            planted | leaks(4, 4),
            reference,
        ),
        f"{PLANTED} leaks turned 60° to 330°": (ours | leaks(60, 30), reference),
        "shuffled labels": (databases.shuffled(ours), ()),
        "images of noise": (databases.noise_images(10, 2), ()),
        **{
            f"irises of noise, sigma {sigma}": (databases.noise_irises(15, 2, sigma), ())
            for sigma in (1, 2, 5)
        },
    }
    print("| Database | Verdict | Failed checks | Duplicates | Leaks | EER | Texture score |")
    for at, (name, (pictures, more)) in enumerate(cases.items()):
        folder = _written(scratch / str(at), pictures)
        result = collarette("validate", folder, *more, "--workers", options.workers).result
        failed = ", ".join(c["name"] for c in result["checks"] if c["status"] == "fail")
        eer, score = result["matchers"]["gabor"]["eer"], (result["texture"] or {}).get("score")
        cells = [name, result["verdict"], failed, len(result["duplicates"]), len(result["leaks"])]
        cells += ["" if eer is None else f"{eer:.2%}", "" if score is None else f"{score:.2f}"]
        print("|", " | ".join(map(str, cells)), "|", flush=True)


def _label(name: str) -> str:
    return name.split("/")[0]


def _written(folder: Path, pictures: Mapping[str, Grey]) -> Path:
    write_folder(folder, {name: images.encode(pixels) for name, pixels in pictures.items()})
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    timing, planting = commands.add_parser("speed"), commands.add_parser("faults")
    for command, function, identities in ((timing, speed, 1000), (planting, faults, 54)):
        command.set_defaults(function=function)
        command.add_argument("--identities", type=int, default=identities)
        command.add_argument("--workers", type=int, default=2)
    timing.add_argument("--samples", type=int, default=10)
    timing.add_argument(
        "--database", type=Path, help="a synthetic zip to use in place of a new one"
    )
    planting.add_argument("--real", type=Path, help="a folder of <identity>/<image> to plant in")
    planting.add_argument("--difficulty", default="typical")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.function(options, Path(scratch))


if __name__ == "__main__":
    main()
