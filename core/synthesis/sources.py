"""From a user's localized eyes to what synthesis takes from them."""

import functools
import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from collarette.core import localization, matching
from collarette.core.errors import InputError
from collarette.core.eye import Eye, Strip
from collarette.core.strip_size import STRIP_COLUMNS, STRIP_ROWS
from collarette.core.synthesis import privacy
from collarette.core.synthesis.capture import Sensor, learn_sensor
from collarette.core.synthesis.texture import Examples

_EXAMPLES = 512  # strips to learn from; more add time and memory, and little variety
_WATCHED_EACH = 2  # strips of one eye for the privacy check: a second shows what lids hid in one
_SENSOR_EYES = 32
_SAME_EYE_RATE = 1e-8  # taking two eyes for one could leave the second unwatched, so this is strict
_SAME_LABEL_EYES = 256  # eyes of its own label that an image is compared with, beside the examples


@dataclass(frozen=True)
class SourceImage:
    """A localized image. Its pixels are read on demand, as a source can be larger than memory."""

    name: str
    identity: str
    usable_area: float
    sharpness: float
    strip: Callable[[], Strip]
    eye: Callable[[], Eye]

    @classmethod
    def of(cls, eye: Eye, name: str, identity: str = "") -> Self:
        """An eye that is in memory."""
        quality, strip = localization.measure(eye), functools.partial(localization.unwrap, eye)
        return cls(name, identity, quality.usable_area, quality.sharpness, strip, lambda: eye)


@dataclass(frozen=True)
class Source:
    """Strips to learn from, eyes to keep away from, the camera, and a digest of them all."""

    examples: Examples
    watchlist: privacy.Watchlist
    sensor: Sensor
    digest: str
    eyes: int


def study(
    images: Sequence[SourceImage],
    named: Collection[str] = (),
    tick: Callable[[], None] = lambda: None,
) -> Source:
    """Read a source once. Images in `named` are always learned from and watched.

    Images are grouped into eyes by matching them, not by their labels, so a missing or wrong label
    never hides an eye from the privacy check. `tick` is called between images.
    """
    if not images:
        raise InputError("the source has no image in which an iris was found", "source")
    if missing := set(named) - {image.name for image in images}:
        raise InputError(f"the source has no localized image {min(missing)}", "mrf.primitives")
    ranked = sorted(images, key=lambda image: (image.name not in named, -_merit(image), image.name))
    eyes, digests = _Eyes(), []
    places: list[tuple[int, int]] = []  # each image's turn among those of its eye, and that eye

    def watched() -> Iterator[Strip]:
        for image in ranked:
            tick()
            strip = image.strip()
            digests.append(hashlib.sha256(strip.pixels.tobytes()).digest())
            places.append(eyes.place(matching.encode(strip), image.identity))
            if places[-1][0] < _WATCHED_EACH or image.name in named:
                yield strip

    watchlist = privacy.watch(watched())
    order = sorted(range(len(ranked)), key=lambda n: (ranked[n].name not in named, places[n]))
    chosen = order[:_EXAMPLES]
    pixels, masks = np.empty((2, len(chosen), STRIP_ROWS, STRIP_COLUMNS), np.uint8)
    for row, number in enumerate(chosen):
        strip = ranked[number].strip()
        pixels[row], masks[row] = strip.pixels, strip.mask
    examples = Examples(
        pixels,
        masks,
        np.array([places[number][1] for number in chosen]),
        np.array([ranked[number].name for number in chosen]),
    )
    # From the whole range of quality, since the best images alone would flatter the camera.
    spread = ranked[:: -(-len(ranked) // _SENSOR_EYES)]
    sensor = learn_sensor([image.eye() for image in spread])
    digest = hashlib.sha256(b"".join(sorted(digests))).hexdigest()
    return Source(examples, watchlist, sensor, f"sha256:{digest}", len(eyes.counts))


def _merit(image: SourceImage) -> float:
    return round(image.usable_area * (image.sharpness + 50), 1)


class _Eyes:
    """The different eyes seen so far, each known by the code of its first image."""

    def __init__(self) -> None:
        self.counts: list[int] = []
        self._codes: list[matching.Code] = []
        self._leading = matching.stack([])
        self._by_label: dict[str, list[int]] = defaultdict(list)

    def place(self, code: matching.Code, label: str) -> tuple[int, int]:
        """How many images of this code's eye came before it, and the eye's number."""
        kin = self._by_label[label][-_SAME_LABEL_EYES:]
        numbers = [*range(len(self._leading)), *kin]
        gallery = matching.stack([self._leading, *(self._codes[number] for number in kin)])
        distances = matching.distances(matching.stack([code]), gallery)[0]
        if numbers and distances.min() < matching.threshold(_SAME_EYE_RATE):
            eye = numbers[distances.argmin()]
        else:
            eye = len(self.counts)
            self.counts.append(0)
            self._codes.append(code)
            if eye < _EXAMPLES:
                self._leading = matching.stack([self._leading, code])
            else:
                self._by_label[label].append(eye)
        self.counts[eye] += 1
        return self.counts[eye] - 1, eye
