"""Whether synthetic identities differ from one another as much as real eyes do.

    python -m benchmarks.population REAL [--method M] [--identities N] [--source FOLDER]

Photographs each identity once at `ideal`, then localizes and matches all pairs. Prints the closest
pair beside the threshold at which 50 million independent pairs would give 0.01 matches, and the
degrees of freedom beside those of REAL, a folder of `<identity>/<file>`, under the same masks.
"""

import argparse
import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.common import attempt, cpu_ms, real_eyes
from collarette.core import localization, matching
from collarette.core.eye import Strip
from collarette.core.synthesis import population, sources
from collarette.core.synthesis.spec import Spec
from collarette.core.threads import use_one_thread
from collarette.core.validation import matchers

FALSE_MATCH_RATE = 0.01 / 50_000_000
BLOCK = 200
"""Identities compared with all later ones at a time."""


def _impostors(codes: matching.Codes, threshold: float) -> tuple[float, int, float]:
    """The least distance over all pairs, how many are under the threshold, and their mean."""
    least, matches, total = 1.0, 0, 0.0
    for start in range(0, len(codes) - 1, BLOCK):
        block = matching.distances(codes[start : start + BLOCK], codes[start:])
        later = block[np.triu(np.ones(block.shape, bool), 1)]
        least = min(least, float(later.min()))
        matches += int((later < threshold).sum())
        total += float(later.sum(dtype=np.float64))
    return least, matches, total / (len(codes) * (len(codes) - 1) / 2)


def _freedom(strips: Sequence[Strip], others: Sequence[Strip]) -> float | None:
    """Daugman's degrees of freedom, from plain Hamming distances with no search over rotations.

    Each strip is also masked by its partner in `others`, so that both sets show the same cells.
    """
    codes = matching.stack(
        matching.encode(Strip(strip.pixels, np.minimum(strip.mask, other.mask)))
        for strip, other in zip(strips, others, strict=True)
    )
    return matchers.variety(codes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    parser.add_argument("--method", default="anatomy")
    parser.add_argument("--identities", type=int, default=300)
    parser.add_argument("--source", type=Path, help="real eyes to learn from, laid out as REAL is")
    parser.add_argument("--camera", default="vga")
    parser.add_argument("--spec", type=json.loads, default={}, help="further fields, as JSON")
    args = parser.parse_args()
    use_one_thread()

    fields = {"seed": 1, "samples": 1, "difficulty": "ideal", "camera": args.camera}
    spec = Spec(**fields | {"method": args.method, "identities": args.identities} | args.spec)
    eyes = {folder: list(real_eyes(folder)) for folder in {args.real, args.source} - {None}}
    by_clarity = sorted(eyes[args.real], key=lambda image: image.usable_area)
    real = [image.strip() for image in {image.identity: image for image in by_clarity}.values()]
    people = population.prepare(spec, sources.study(eyes[args.source]) if args.source else None)

    codes, strips, redraws = [], [], 0
    for sample in population.generate(spec, people):
        redraws += sample.clearance.redraws if sample.clearance else 0
        if (eye := attempt(sample.eye.image)) is None:
            continue
        strip = localization.unwrap(eye)
        codes.append(matching.encode(strip))
        if len(strips) < len(real):
            strips.append(strip)

    threshold = matching.threshold(FALSE_MATCH_RATE)
    least, matches, mean = _impostors(matching.stack(codes), threshold)
    real = real[len(real) - len(strips) :]
    ours, theirs = _freedom(strips, real), _freedom(real, strips)
    texture_ms = cpu_ms(partial(population.cleared_iris, spec, people), range(min(50, len(codes))))
    print(f"{spec.method}: {len(codes):,} of {spec.identities:,} localized, {redraws:,} redraws")
    print(f"CPU a texture, with any privacy check: {texture_ms:.1f} ms")
    print(
        f"impostor mean {mean:.3f}, closest {least:.3f}; under {threshold:.3f}: {matches:,} pairs"
    )
    print(f"degrees of freedom {ours:.0f}, real eyes {theirs:.0f} ({ours / theirs - 1:+.0%})")


if __name__ == "__main__":
    main()
