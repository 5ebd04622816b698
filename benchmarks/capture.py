"""How a localizer and matchers behave on drawn eyes, and what drawing them costs.

    python -m benchmarks.capture [--difficulties D ...] [--methods M ...] [--camera C]
        [--identities 100] [--samples 5] [--source FOLDER] [--osiris PROGRAM PARAMETERS]

For each method and difficulty it prints our localizer's overlap with the true masks and our
matcher's scores, and OSIRIS's scores if its program is given.
"""

import argparse
import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.common import attempt, cpu_ms, labelled_images, pair_scores
from benchmarks.osiris import Osiris
from collarette.core import images, localization, synthesize
from collarette.core.eye import Floats
from collarette.core.randomness import stream
from collarette.core.synthesis import anatomy
from collarette.core.synthesis.capture import Sitting
from collarette.core.synthesis.capture.settings import Camera, Capture
from collarette.core.synthesis.population import Sample
from collarette.core.threads import use_one_thread
from collarette.core.validation import acquisition, rates

_SAMPLES_OF_A_PERSON = 10


def _speed(camera: Camera) -> None:
    texture = anatomy.draw(stream(1, "benchmark"))
    sitting = Sitting(1, 0, "left", camera, Capture())
    person = cpu_ms(lambda subject: Sitting(1, subject, "left", camera, Capture()), range(30))
    photograph = cpu_ms(lambda number: sitting.photograph(texture, number).drawn, range(200))
    encode = cpu_ms(images.encode, [sitting.photograph(texture, n).eye.image for n in range(50)])
    ratio = (photograph + person / _SAMPLES_OF_A_PERSON) / encode
    print(f"CPU ms: person {person:.1f}, photograph {photograph:.1f}, PNG encode {encode:.1f}")
    print(f"drawing an image at {_SAMPLES_OF_A_PERSON} samples a person: {ratio:.1f} encodes")


def _scores(name: str, genuine: Floats, impostor: Floats) -> None:
    same, other = (scores[np.isfinite(scores)] for scores in (genuine, impostor))
    print(
        f"  {name}: genuine {same.mean():.3f} +- {same.std():.3f} (worst {same.max():.3f}), "
        f"impostor {other.mean():.3f} +- {other.std():.3f} (closest {other.min():.3f}), "
        f"d' {rates.d_prime(same, other):.1f}, EER {rates.eer(genuine, impostor):.2%}",
        flush=True,
    )


def _ours(samples: Sequence[Sample]) -> None:
    eyes = [attempt(sample.eye.image) for sample in samples]
    pairs = zip(eyes, samples, strict=True)
    overlaps = [acquisition.overlap(eye.mask, true.eye.mask) if eye else 0 for eye, true in pairs]
    print(f"  IoU {np.mean(overlaps):.3f} (least {min(overlaps):.3f}), {eyes.count(None)} refused")
    _scores("ours", *pair_scores(eyes, [sample.identity for sample in samples]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--difficulties", nargs="*", default=["ideal", "typical", "hard"])
    parser.add_argument("--methods", nargs="*", default=["anatomy"])
    parser.add_argument("--camera", default="vga")
    parser.add_argument("--identities", type=int, default=100)
    parser.add_argument("--samples", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--source", type=Path, help="real eyes as <identity>/<file>")
    parser.add_argument("--osiris", type=Path, nargs=2, metavar=("PROGRAM", "PARAMETERS"))
    parser.add_argument("--impostors", type=int, default=5000, help="pairs for OSIRIS to score")
    given = parser.parse_args()
    use_one_thread()

    _speed(given.camera)
    source = None
    if given.source:
        source = [localization.localize(pixels) for *_, pixels in labelled_images(given.source)]
    fields = {name: getattr(given, name) for name in ("camera", "identities", "samples", "seed")}
    for method, difficulty in itertools.product(given.methods, given.difficulties):
        print(f"{method}, {difficulty}")
        samples = list(synthesize(source, method=method, difficulty=difficulty, **fields))
        _ours(samples)
        if given.osiris:
            pictures, labels = zip(*((one.eye.image, one.identity) for one in samples), strict=True)
            _scores("OSIRIS", *Osiris(*given.osiris).scores(pictures, labels, given.impostors))


if __name__ == "__main__":
    main()
