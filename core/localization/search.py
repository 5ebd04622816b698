"""The default localizer: from any image to an eye, or to a refusal."""

from dataclasses import dataclass

import numpy as np

from collarette.core.errors import NoIrisError
from collarette.core.eye import Eye, Geometry, Grey
from collarette.core.localization import candidates, contours, evidence, eyelids, masks
from collarette.core.localization.pyramid import Pyramid, as_grey


@dataclass(frozen=True, eq=False)
class Found(Eye):
    """An eye that was found in an image. `confidence` runs from 0 to 1."""

    confidence: float


def localize(pixels: Grey) -> Found:
    """Find the iris in a grey or RGB image, or raise NoIrisError with the reason."""
    image = as_grey(pixels)
    pyramid = Pyramid(image)
    first = next(i for i, level in enumerate(pyramid.levels) if level.size < 40_000)
    best, pair = 0.0, None
    for disc in candidates.dark_discs(pyramid, range(first, len(pyramid.levels)), 4):
        for reading in candidates.readings(pyramid, disc):
            score = evidence.confidence(pyramid, *reading)
            if score > best:
                best, pair = score, reading
    if pair is None or best < 0.3:
        raise NoIrisError("no iris was found: nothing looks like a pupil within a limbus")
    pupil, iris = pair
    for _ in range(2):
        pupil = contours.follow(pyramid, pupil, contours.PUPIL, np.ones(contours.RAYS))
        iris = contours.follow(pyramid, iris, contours.LIMBUS, evidence.SIDES * 1.0)
    geometry = Geometry(pupil, iris, *eyelids.find(pyramid, pupil, iris))
    return Found(image, geometry, masks.draw(image, geometry), best)
