"""The default localizer: from any image to an eye, or to a refusal."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from collarette.core.errors import NoIrisError
from collarette.core.eye import Contour, Eye, Geometry, Grey
from collarette.core.localization import candidates, contours, evidence, eyelids, masks
from collarette.core.localization.evidence import Reading
from collarette.core.localization.pyramid import Pyramid, as_grey

LEAST_CONFIDENCE = 0.3
"""Below this an image is refused. Lower answers poorer eyes, and more that is not an eye."""

_CONVINCING = 0.75  # ends the search; higher takes longer, and seldom changes the answer
_SMALLEST_SIDE = 48  # pixels
_FIRST_AREA = 40_000  # pixels of the finest level searched at first; most eyes show on it
_DISCS = 6  # tried on the first levels, and on each finer one
_SMALLEST_PUPIL = 3  # pixels of radius
_LID_MARGIN = 0.05  # of the iris's radius; an edge this near a lid may be the lid's
_UNDER_LID, _OFF_SIDES = (
    0.15,
    0.5,
)  # trust in a covered ray, and in one that runs along a lid's edge
_USUAL_DILATION = 0.3  # in visible light, for a pupil that cannot be seen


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
    best = None
    for reading in _readings(pixels, pyramid):
        if best is None or reading.confidence > best.confidence:
            best = reading
        if best.confidence >= _CONVINCING:
            break
    if best is None:
        raise NoIrisError("no iris: the image is blank, or has nothing dark and round in it")
    if best.confidence < LEAST_CONFIDENCE:
        raise NoIrisError(f"no iris: {best.doubt}")
    geometry = _refine(pyramid, best)
    return Found(image, geometry, masks.draw(image, geometry), best.confidence)


def _refine(pyramid: Pyramid, reading: Reading) -> Geometry:
    """Find the lids, and then follow both boundaries again wherever the lids leave them open."""
    rough = Geometry(
        reading.pupil, reading.iris, *eyelids.find(pyramid, reading.pupil, reading.iris)
    )
    margin = _LID_MARGIN * rough.iris.r
    open_pupil, open_iris = (
        eyelids.between(rough, contours.outline(contour), margin)
        for contour in (rough.pupil, rough.iris)
    )
    pupil = contours.follow_pupil(pyramid, rough.pupil, np.where(open_pupil, 1, _UNDER_LID))
    trust = np.where(
        open_iris, np.where(evidence.SIDES, 1, _OFF_SIDES), _UNDER_LID * evidence.SIDES
    )
    return replace(
        rough, pupil=pupil, iris=contours.follow_limbus(pyramid, rough.iris, pupil, trust)
    )


def _readings(pixels: Grey, pyramid: Pyramid) -> Iterator[Reading]:
    """Ways to see an eye in the image, the likeliest first."""
    for disc in _discs(pyramid):
        dark = _as_dark_iris(pixels, pyramid, disc) if pixels.ndim == 3 else None
        if dark and dark.confidence >= LEAST_CONFIDENCE:
            yield dark  # and not as a pupil, for which the skin round it could pass as an iris
            return
        yield from _as_pupil(pyramid, disc)
        yield from _as_pupil(pyramid, candidates.pupil_within(pyramid, disc))


def _discs(pyramid: Pyramid) -> Iterator[Contour]:
    first = next(i for i, level in enumerate(pyramid.levels) if level.size < _FIRST_AREA)
    yield from candidates.dark_discs(pyramid, range(first, len(pyramid.levels)), _DISCS)
    for level in range(first - 1, 0, -1):
        yield from candidates.dark_discs(pyramid, range(level, level + 1), _DISCS)


def _as_pupil(pyramid: Pyramid, disc: Contour) -> Iterator[Reading]:
    pupil = contours.follow_pupil(pyramid, disc)
    if pupil.r >= _SMALLEST_PUPIL:
        circle = candidates.limbus_around(pyramid, pupil)
        iris = contours.follow_limbus(pyramid, circle, pupil, evidence.SIDES)
        yield evidence.by_pupil(pyramid, pupil, iris)


def _as_dark_iris(pixels: Grey, pyramid: Pyramid, disc: Contour) -> Reading:
    iris = disc
    for _ in range(2):  # the disc may be far from centred
        iris = candidates.limbus_around(pyramid, Contour(iris.x, iris.y, iris.r * 0.6), 2.3)
    iris = contours.follow_limbus(pyramid, iris, iris, evidence.SIDES)
    pupil = contours.follow_pupil(pyramid, candidates.pupil_within(pyramid, iris))
    if (
        abs(complex(pupil.x - iris.x, pupil.y - iris.y)) > 0.15 * iris.r
        or not 0.15 < pupil.r / iris.r < 0.7
    ):
        pupil = Contour(iris.x, iris.y, _USUAL_DILATION * iris.r)
    return evidence.by_colour(pixels, pupil, iris)
