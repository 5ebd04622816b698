"""Whether synthetic irises give away their source, and what the privacy check costs.

    python -m benchmarks.privacy REAL [--eyes 4] [--identities 100] [--crowd 20000]

REAL is a folder of `<identity>/<file>`. Each of `--eyes` real eyes in turn is the only source of a
database, which is photographed and localized again. A log-Gabor code that is written here, and
shares nothing with the product's matcher or its privacy check, then finds the 45-degree sector of
each identity that is nearest to any of that eye's, at any angle and mirrored too, and does the same
for as many real strangers. Last come the check's own alarms on real eyes, and its speed.
"""

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.common import attempt, cpu_ms, real_eyes
from collarette.core import localization
from collarette.core.eye import CLEAR, Strip
from collarette.core.synthesis import population, privacy, sources
from collarette.core.synthesis.lighting import flatten
from collarette.core.synthesis.spec import Spec
from collarette.core.synthesis.texture import Texture
from collarette.core.threads import use_one_thread

RINGS, ANGLES, SECTOR = 16, 256, 32
WAVELENGTH = 12
"""In the code's own columns, so 17 degrees."""

Signs = NDArray[np.float32]


def log_gabor(pixels: NDArray[np.uint8], mask: NDArray[np.uint8]) -> Signs:
    """Masek's code as 2 RINGS x ANGLES signs, with 0 where the iris is covered."""
    cells = (RINGS, len(pixels) // RINGS, ANGLES, -1)
    grey, clear = pixels.reshape(cells).mean((1, 3)), (mask == CLEAR).reshape(cells).all((1, 3))
    means = (grey * clear).sum(1, keepdims=True) / np.maximum(clear.sum(1, keepdims=True), 1)
    gains = np.zeros(ANGLES)
    octaves = np.log2(np.arange(1, ANGLES // 2) * WAVELENGTH / ANGLES)
    gains[1 : ANGLES // 2] = np.exp(-(octaves**2) / 2)
    waves = np.fft.ifft(np.fft.fft(np.where(clear, grey, means)) * gains)
    return np.vstack([np.sign(waves.real) * clear, np.sign(waves.imag) * clear]).astype(np.float32)


def nearest_sector(strip: Strip, source: Signs) -> float:
    """The least Hamming distance between any two sectors, normalized to a clear sector's bits."""
    along = (np.arange(ANGLES)[:, None] + np.arange(ANGLES)) % ANGLES

    def by_sector(ours: Signs, theirs: Signs) -> Signs:
        products = np.take_along_axis(ours.T @ theirs, along, axis=1)
        running = np.cumsum(np.vstack([products, products[:SECTOR]]), axis=0)
        return running[SECTOR:] - running[:-SECTOR]

    best = 0.0
    for way in (1, -1):
        code = log_gabor(strip.pixels[:, ::way], strip.mask[:, ::way])
        bits = np.maximum(by_sector(np.abs(code), np.abs(source)), 1)
        best = max(best, (by_sector(code, source) / np.sqrt(bits * 2 * RINGS * SECTOR)).max())
    return 0.5 - best / 2


def _from_one_eye(image: sources.SourceImage, strangers: Sequence[Strip], seed: int) -> None:
    spec = Spec(
        method="mrf",
        identities=len(strangers),
        samples=1,
        seed=seed,
        camera="close",
        difficulty="ideal",
    )
    samples = population.generate(spec, population.prepare(spec, sources.study([image])))
    ours = [localization.unwrap(eye) for each in samples if (eye := attempt(each.eye.image))]
    eye = image.strip()
    code = log_gabor(eye.pixels, eye.mask)
    copied = Strip(*(np.roll(part, 101, axis=1)[:, ::-1] for part in (eye.pixels, eye.mask)))
    print(f"source {image.usable_area:.0f}% clear; a copy is at {nearest_sector(copied, code):.3f}")
    for name, strips in (("synthetic", ours), ("strangers", strangers)):
        least, median = np.percentile([nearest_sector(strip, code) for strip in strips], (0, 50))
        print(f"  {len(strips)} {name}: nearest sector {least:.3f}, median {median:.3f}")


def _alarms(eyes: Sequence[Sequence[Strip]], crowd: int) -> None:
    """The check on real eyes: each against all the others, and against another image of itself."""
    watched = privacy.watch(strips[0] for strips in eyes)
    textures = [Texture(flatten(strips[-1].pixels, strips[-1].mask)) for strips in eyes]

    def among(rows: NDArray[np.intp]) -> privacy.Watchlist:
        return privacy.Watchlist(watched.bits[rows], watched.valid[rows])

    everyone = np.arange(len(eyes))
    false = sum(
        privacy.closest(among(np.delete(everyone, n)), textures[n]).matches for n in everyone
    )
    twice = [n for n in everyone if len(eyes[n]) > 1]
    true = sum(privacy.closest(among(everyone[[n]]), textures[n]).matches for n in twice)
    print(f"false alarms: {false} in {len(eyes) * (len(eyes) - 1):,} pairs of different eyes")
    print(f"another image of the same eye is caught for {true} of {len(twice)} eyes")
    for size in (len(eyes), crowd):
        check = partial(privacy.closest, among(np.resize(everyone, size)))
        print(f"CPU a check against {size:,} strips: {cpu_ms(check, textures[:10]):.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    parser.add_argument("--eyes", type=int, default=4)
    parser.add_argument("--identities", type=int, default=100)
    parser.add_argument("--crowd", type=int, default=20_000)
    args = parser.parse_args()
    use_one_thread()

    by_eye: dict[str, list[sources.SourceImage]] = {}
    for image in real_eyes(args.real):
        by_eye.setdefault(image.identity, []).append(image)
    firsts = sorted((images[0] for images in by_eye.values()), key=lambda image: image.usable_area)
    for place in np.linspace(0.05, 0.95, args.eyes):  # from much covered to hardly at all
        image = firsts[int(place * len(firsts))]
        strangers = [other.strip() for other in reversed(firsts) if other is not image]
        _from_one_eye(image, strangers[: args.identities], seed=int(100 * place))
    _alarms([[image.strip() for image in images] for images in by_eye.values()], args.crowd)


if __name__ == "__main__":
    main()
