"""The default localizer: from any image to an eye, or to a refusal."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from collarette.core.errors import NoIrisError
from collarette.core.eye import Contour, Eye, Grey
from collarette.core.localization import candidates, contours, daylight, evidence, masks
from collarette.core.localization.evidence import Reading
from collarette.core.localization.pyramid import Pyramid, as_grey
from collarette.core.localization.refinement import refine

LEAST_CONFIDENCE = 0.3
"""Below this an image is refused. Lower answers poorer eyes, and more that is not an eye."""

_CONVINCING = 0.75  # ends the search; higher takes longer, and seldom changes the answer
_MAYBE_IRIS = 0.03  # a disc this like a dark iris is no pupil, though skin can pass for its iris
_SMALLEST_SIDE = 48  # pixels
_FIRST_AREA = 40_000  # pixels of the finest level searched at first; most eyes show on it
_LAST_AREA = 2_000_000  # of the finest level searched at all, which bounds time and memory
_DISCS = 6  # tried at a time; three times as many in colour, where a dark iris stands out less
_SMALLEST_PUPIL = 3  # pixels of radius


@dataclass(frozen=True, eq=False)
class Found(Eye):
    """An eye that was found in an image. `confidence` runs from LEAST_CONFIDENCE to 1."""

    confidence: float


def localize(pixels: Grey) -> Found:
    """Find the iris in a grey or RGB image, or raise NoIrisError with the reason.

    Of a colour image, the eye keeps the red channel. Of several eyes, it is the plainest.
    """
    image = as_grey(pixels)
    if min(image.shape) < _SMALLEST_SIDE:
        raise NoIrisError("no iris: the image is too small to show one")
    pyramid = Pyramid(image)
    colour = daylight.Colour.of(pixels) if pixels.ndim == 3 else None
    best = None
    for reading in _readings(pyramid, colour):
        if best is None or reading.confidence > best.confidence:
            best = reading
        if best.confidence >= _CONVINCING:
            break
    if best is None:
        raise NoIrisError("no iris: the image is blank, or has nothing dark and round in it")
    if best.confidence < LEAST_CONFIDENCE:
        raise NoIrisError(f"no iris: {best.doubt}")
    geometry = refine(colour.red if colour and best.pupil_guessed else pyramid, best)
    mask = masks.draw(image, geometry)
    if not mask.any():
        raise NoIrisError("no iris: the eye is closed")
    return Found(image, geometry, mask, best.confidence)


def _readings(pyramid: Pyramid, colour: daylight.Colour | None) -> Iterator[Reading]:
    """Ways to see an eye in the image, the likeliest first."""
    first, last = (pyramid.first_within(area) for area in (_FIRST_AREA, _LAST_AREA))
    finer = (range(level, level + 1) for level in reversed(range(max(last, 1), first)))
    for levels in (range(first, len(pyramid.levels)), *finer):
        if colour:
            discs = candidates.dark_discs(colour.red, levels, 3 * _DISCS)
            darks = [_as_dark_iris(colour, disc) for disc in discs]
            wider = [_around(colour, dark.iris) for dark in darks]
        else:
            discs, darks, wider = candidates.dark_discs(pyramid, levels, _DISCS), [], []
        if plausible := [dark for dark in darks + wider if dark.confidence >= LEAST_CONFIDENCE]:
            # A pupil in a brown iris can pass for an iris in skin, so small discs give way.
            largest = max(plausible, key=lambda dark: dark.confidence**2 * dark.iris.r).iris.r
            rivals = (dark for dark in plausible if dark.iris.r > largest / 2)
            yield max(rivals, key=lambda dark: dark.confidence)
            return
        for disc, dark in itertools.zip_longest(discs[:_DISCS], darks[:_DISCS]):
            if dark is None or dark.confidence < _MAYBE_IRIS:
                yield from _as_pupil(pyramid, disc)
            yield from _as_pupil(pyramid, candidates.pupil_within(pyramid, disc))


def _as_pupil(pyramid: Pyramid, disc: Contour) -> Iterator[Reading]:
    pupil = contours.follow_pupil(pyramid, disc)
    if pupil.r >= _SMALLEST_PUPIL:
        circle = candidates.limbus_around(pyramid, pupil)
        iris = contours.follow_limbus(pyramid, circle, pupil, evidence.SIDES, lids=False)
        yield evidence.by_pupil(pyramid, pupil, iris)


def _as_dark_iris(colour: daylight.Colour, disc: Contour) -> Reading:
    iris = disc
    for _ in range(2):  # the disc may be far from centred
        iris = candidates.limbus_around(colour.red, Contour(iris.x, iris.y, iris.r * 0.6), 2.3)
    return _by_colour(colour, iris)


def _around(colour: daylight.Colour, dark: Contour) -> Reading:
    """What passes for a dark iris may be a pupil, or the part of an iris before a reflection."""
    inner = Contour(dark.x, dark.y, 0.8 * dark.r)
    return _by_colour(colour, candidates.limbus_around(colour.red, inner))


def _by_colour(colour: daylight.Colour, circle: Contour) -> Reading:
    iris = daylight.limbus(colour.red, circle)
    return evidence.by_colour(colour.pixels, daylight.usual_pupil(iris), iris)
