"""How well and how fast irises are localized.

    python -m benchmarks.localization accuracy IMAGES [--masks MASKS] [--published]
    python -m benchmarks.localization invariance IMAGES
    python -m benchmarks.localization refusals [IMAGES]
    python -m benchmarks.localization speed IMAGES [--osiris PROGRAM PARAMETERS]
    python -m benchmarks.localization overlays IMAGES --sheet SHEET.png
    python -m benchmarks.localization synthetic

IMAGES holds <identity>/<file>, and MASKS the same names as PNG. `--count N` takes N images.
"""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import skimage.data

from benchmarks.common import attempt, cpu_ms, labelled_images, pair_scores
from benchmarks.osiris import Osiris
from collarette.core import images, localization, matching, read_image, synthesize
from collarette.core.eye import Eye, Floats, Grey
from collarette.core.threads import use_one_thread
from collarette.core.validation import rates
from collarette.core.validation.acquisition import overlap

SMALLEST_RADIUS = 40


def spread_out(given: argparse.Namespace, usual: int) -> list[Grey]:
    """Images taken at even steps through the folder."""
    paths = sorted(given.images.glob("*/*"))
    picks = np.linspace(0, len(paths) - 1, min(given.count or usual, len(paths))).astype(int)
    return [read_image(paths[pick]) for pick in picks]


def describe_overlaps(overlaps: list[float]) -> str:
    return f"mean IoU {np.mean(overlaps):.4f}, {np.mean(np.less(overlaps, 0.8)):.2%} below 0.80"


def accuracy(given: argparse.Namespace) -> None:
    """Refusals, the EER over all pairs of the images answered, and the overlap with true masks."""
    localize = localization.localize_published if given.published else localization.localize
    eyes, labels, overlaps = [], [], []
    for path, label, pixels in itertools.islice(labelled_images(given.images), given.count):
        eyes.append(eye := attempt(pixels, localize))
        labels.append(label)
        if given.masks:
            truth = read_image(given.masks / label / f"{path.stem}.png")
            overlaps.append(overlap(eye.mask, truth) if eye else 0.0)
    genuine, impostor = (each[np.isfinite(each)] for each in pair_scores(eyes, labels))
    print(f"refused {eyes.count(None)} of {len(eyes)}")
    print(f"EER {rates.eer(genuine, impostor):.3%}, d' {rates.d_prime(genuine, impostor):.2f}")
    for rate in (1e-2, 1e-3, 1e-4, 1e-5, 1e-6):
        limit = matching.threshold(rate)
        false_matches, misses = np.mean(impostor < limit), np.mean(genuine >= limit)
        print(f"threshold({rate:g}) = {limit:.3f}: FMR {false_matches:.1e}, FNMR {misses:.2%}")
    if overlaps:
        print(describe_overlaps(overlaps), "(a refusal counts as 0)")


def circles(eye: Eye) -> Floats:
    return np.array([[c.x, c.y, c.r] for c in (eye.geometry.pupil, eye.geometry.iris)])


def changes(pixels: Grey, found: Floats) -> Iterator[tuple[str, Grey, Floats]]:
    """Changed copies of an image, each with where its circles should then be."""
    for scale, way in ((0.5, cv2.INTER_AREA), (3, cv2.INTER_CUBIC)):
        if scale * found[1, 2] >= SMALLEST_RADIUS:
            resized = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=way)
            yield f"size x {scale}", resized, found * scale + np.array([1, 1, 0]) * (scale - 1) / 2
    yield "mirrored", pixels[:, ::-1], found * [-1, 1, 1] + [pixels.shape[1] - 1, 0, 0]
    for gamma in (0.6, 1.6):
        yield f"gamma {gamma}", np.rint(255 * (pixels / 255) ** gamma).astype(np.uint8), found


def invariance(given: argparse.Namespace) -> None:
    """The most that a centre or a radius moves, as a share of the iris's radius."""
    moves: dict[str, list[float]] = {}
    for pixels in spread_out(given, 100):
        eye = attempt(pixels)
        for name, changed, expected in changes(pixels, circles(eye)) if eye else ():
            again = attempt(changed)
            x, y, r = (circles(again) - expected).T / expected[1, 2] if again else np.ones((3, 1))
            moves.setdefault(name, []).append(max(np.hypot(x, y).max(), np.abs(r).max()))
    for name, shares in moves.items():
        median, high = np.quantile(shares, [0.5, 0.95])
        within = np.mean(np.less(shares, 0.03))
        print(f"{name:11} median {median:.2%}, 95th percentile {high:.2%}, {within:.0%} under 3%")


def refusals(given: argparse.Namespace) -> None:
    """How many images without an eye are refused."""
    rng = np.random.default_rng(given.seed)
    noise = []
    for number in range(given.count or 200):
        field = rng.normal(size=((280, 320), (480, 640))[number % 2]).astype(np.float32)
        field = cv2.GaussianBlur(field, (0, 0), 2 ** rng.uniform(-2, 5))
        noise.append(
            (128 + rng.uniform(20, 70) * field / field.std()).clip(0, 255).astype(np.uint8)
        )
    bundled = sorted(Path(skimage.data.__file__).parent.glob("*.[pj][np]g"))
    kinds = {
        "noise, plain and smoothed": noise,
        "blanks": [np.full((480, 640), grey, np.uint8) for grey in (0, 1, 128, 255)],
        "scikit-image's pictures": [read_image(path) for path in bundled],
        "your folder": spread_out(given, 1000) if given.images else [],
    }
    for name, pictures in kinds.items():
        print(f"{name}: {sum(attempt(pixels) is None for pixels in pictures)} of {len(pictures)}")


def speed(given: argparse.Namespace) -> None:
    """CPU time to localize and unwrap, beside a PNG encode and OSIRIS."""
    pictures = [pixels for pixels in spread_out(given, 100) if attempt(pixels)]

    def work(pixels: Grey) -> None:
        if eye := attempt(pixels):
            localization.unwrap(eye)

    ours, baseline = cpu_ms(work, pictures), cpu_ms(images.encode, pictures)
    print(f"localize and unwrap: {ours:.2f} ms, or {ours / baseline:.1f} PNG encodes")
    if given.osiris:
        peer = Osiris(*given.osiris).localization_ms(pictures)
        print(f"OSIRIS: {peer:.1f} ms, {peer / ours:.1f} times as long")
    scale = np.sqrt(24e6 / np.prod(pictures[0].shape[:2]))
    large = cv2.resize(pictures[0], None, fx=scale, fy=scale)
    static = np.random.default_rng(0).integers(0, 256, large.shape, np.uint8)
    print(
        f"24 megapixels: {cpu_ms(work, [large]):.0f} ms; with no eye, {cpu_ms(work, [static]):.0f}"
    )


def overlays(given: argparse.Namespace) -> None:
    """A sheet of overlays to judge by eye. A refused image is shown as it is."""
    tiles = []
    for pixels in spread_out(given, 100):
        eye = attempt(pixels)
        tile = localization.overlay(eye) if eye else np.atleast_3d(pixels) * np.ones(3, np.uint8)
        tiles.append(cv2.resize(tile, (320, 240), interpolation=cv2.INTER_AREA))
    tiles += [np.zeros_like(tiles[0])] * (-len(tiles) % 10)
    rows = [np.hstack(tiles[start : start + 10]) for start in range(0, len(tiles), 10)]
    given.sheet.write_bytes(images.encode(np.vstack(rows)))


def synthetic(given: argparse.Namespace) -> None:
    """Overlap with the exact masks of Collarette's own eyes."""
    for camera in ("vga", "close"):
        for difficulty in ("ideal", "typical", "hard"):
            spec = {"camera": camera, "difficulty": difficulty, "seed": given.seed}
            eyes = [s.eye for s in synthesize(identities=given.count or 100, samples=1, **spec)]
            found = [attempt(eye.image) for eye in eyes]
            overlaps = [overlap(a.mask, b.mask) for a, b in zip(found, eyes, strict=True) if a]
            print(
                f"{camera} {difficulty}: refused {found.count(None)}, {describe_overlaps(overlaps)}"
            )


def main() -> None:
    measures = {f.__name__: f for f in (accuracy, invariance, refusals, speed, overlays, synthetic)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("images", type=Path, nargs="?")
    parser.add_argument("--masks", type=Path)
    parser.add_argument("--published", action="store_true")
    parser.add_argument("--osiris", type=Path, nargs=2, metavar=("PROGRAM", "PARAMETERS"))
    parser.add_argument("--sheet", type=Path, default=Path("overlays.png"))
    parser.add_argument("--count", type=int)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    if given.images is None and given.measure not in ("refusals", "synthetic"):
        parser.error(f"{given.measure} needs IMAGES")
    use_one_thread()
    measures[given.measure](given)


if __name__ == "__main__":
    main()
