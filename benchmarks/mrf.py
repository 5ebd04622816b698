"""The speed and the likeness of MRF textures, as published and by default.

    python -m benchmarks.mrf REAL [--textures 100] [--gmic PATH] [--only NAME...]

REAL is a folder of `<identity>/<file>` to learn from. For each setting it prints the CPU of a
texture and of its privacy check, the share that the check rejects, the closest pair of identities,
and how far their spectra are from real strips'.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import fft

from benchmarks.common import cpu_ms, real_eyes
from collarette.core import arrays, matching
from collarette.core.eye import CLEAR, Grey, Strip
from collarette.core.settings import Json
from collarette.core.synthesis import mrf, population, privacy, sources
from collarette.core.synthesis.bank import prepare
from collarette.core.synthesis.spec import Spec
from collarette.core.threads import ONE_THREAD, use_one_thread

SETTINGS: dict[str, Json] = {
    "default": {},
    "tree": {"search": "tree"},
    "tree-learned": {"neighbourhood_shape": "learned"},
    "exhaustive": {"search": "exhaustive"},
    "two-linear": {"primitives": 2, "weights": "linear"},
    "two-linear-learned": {"primitives": 2, "weights": "linear", "neighbourhood_shape": "learned"},
    "one-level": {"primitives": 1, "resolutions": 1},
    "ten-iterations": {"iterations": 10},
}
BLOCK = 16
GMIC_RUNS = 10


def _spectrum(details: NDArray[np.float32], clear: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The mean log power of clear 16x16 blocks at each frequency, for each of three radii."""
    shape = (len(details), 3, BLOCK, -1, BLOCK)
    blocks = details[:, 8:56].reshape(shape).transpose(0, 3, 1, 2, 4)
    seen = clear[:, 8:56].reshape(shape).all(axis=(2, 4)).transpose(0, 2, 1)[..., None, None]
    power = np.log(fft.dctn(blocks, axes=(3, 4), norm="ortho") ** 2 + 1e-8)
    return np.mean(power, axis=(0, 1), where=seen)


def _gmic_ms(program: str, example: Grey) -> float:
    """CPU of G'MIC's synthesis of 512x64 from a 256x64 example, without its start-up."""
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "example.png"))
        cv2.imwrite(path, example[:, :256])

        def seconds(runs: int) -> float:
            work = ["repeat", str(runs), "+syntexturize_matchpatch", "512,64", "rm.", "done"]
            before = os.times()
            one_thread = os.environ | ONE_THREAD
            subprocess.run([program, "-v", "-", path, *work, "rm"], check=True, env=one_thread)
            return sum(os.times()[2:4]) - sum(before[2:4])

        return 1000 * (seconds(1 + GMIC_RUNS) - seconds(1)) / GMIC_RUNS


def _measure(
    name: str, source: sources.Source, real: NDArray[np.float64], args: argparse.Namespace
) -> None:
    spec = Spec(method="mrf", mrf=SETTINGS[name], seed=1)
    start = time.process_time()
    people = population.prepare(spec, source)
    learning, model = time.process_time() - start, people.mrf_model
    assert model

    def draw(identity: int) -> Any:
        return mrf.draw(model, spec.mrf, spec.seed, identity, 0).texture

    textures = [draw(identity) for identity in range(args.textures)]
    rejected = np.mean([privacy.closest(source.watchlist, texture).matches for texture in textures])
    values = np.stack([texture.values for texture in textures])
    ours = _spectrum(values / values.mean(axis=2, keepdims=True) - 1, np.ones(values.shape, bool))
    error = 10 / np.log(10) * np.sqrt(np.mean((ours - real) ** 2))
    greys = np.clip(128 * values, 0, 255).astype(np.uint8)
    codes = matching.stack([matching.encode(Strip(g, np.full_like(g, CLEAR))) for g in greys])
    closest = matching.distances(codes, codes)[np.triu_indices(len(greys), 1)].min()
    print(
        f"{name}: learn {learning:.1f} s, {len(arrays.pack(model)) / 1e6:.0f} MB; "
        f"texture {cpu_ms(draw, range(min(args.textures, 20))):.1f} ms, "
        f"check {cpu_ms(lambda t: privacy.closest(source.watchlist, t), textures):.1f} ms; "
        f"rejected {rejected:.0%}; closest pair {closest:.3f}; spectrum error {error:.1f} dB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    parser.add_argument("--textures", type=int, default=100)
    parser.add_argument("--gmic", help="the path of G'MIC's program")
    parser.add_argument("--only", nargs="+", choices=SETTINGS, default=SETTINGS)
    args = parser.parse_args()
    use_one_thread()

    source = sources.study(list(real_eyes(args.real)))
    examples = source.examples
    bank = prepare(examples.pixels, examples.masks, examples.eyes, photographed=True)
    if args.gmic:
        print(f"G'MIC: {_gmic_ms(args.gmic, examples.pixels[0]):.1f} ms a texture")
    for name in args.only:
        _measure(name, source, _spectrum(bank.details, bank.clear), args)


if __name__ == "__main__":
    main()
