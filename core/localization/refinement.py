"""From the best reading of an image to its final boundaries and lids."""

from dataclasses import replace

import numpy as np

from collarette.core.eye import Contour, Geometry
from collarette.core.localization import contours, daylight, evidence, eyelids
from collarette.core.localization.evidence import SIDES, Reading
from collarette.core.localization.pyramid import Pyramid

_LID_MARGIN = 0.05  # of the iris's radius; an edge this near a lid may be the lid's
_UNDER_LID = 0.15  # trust in a ray that a lid covers, in case the lid is misplaced
_OFF_SIDES = 0.5  # trust in the limbus's top and bottom, where a lid's edge runs alongside
_SETTLED = 0.03  # iris radii; boundaries that moved more are followed again, which takes time
_LEAST_ROOM = 0.03  # iris radii between the boundaries; with less, one has slipped onto the other


def refine(pyramid: Pyramid, reading: Reading) -> Geometry:
    """The geometry of a reading, with both boundaries followed where the lids leave them open."""
    pupil, iris = reading.pupil, reading.iris
    if reading.pupil_guessed:
        iris = daylight.limbus(pyramid, iris)
        pupil, plain = daylight.pupil(pyramid, iris)
        if not plain:
            return Geometry(pupil, iris, *eyelids.find(pyramid, pupil, iris))
    first = _follow(pyramid, pupil, iris)
    moved = abs(first.iris.centre - iris.centre) + abs(first.pupil.centre - pupil.centre)
    settled = moved + abs(first.iris.r - iris.r) <= _SETTLED * iris.r
    return first if settled else _follow(pyramid, first.pupil, first.iris)


def _follow(pyramid: Pyramid, pupil: Contour, iris: Contour) -> Geometry:
    rough = Geometry(pupil, iris, *eyelids.find(pyramid, pupil, iris))
    open_pupil, open_iris = (
        rough.between_lids(points.real, points.imag, _LID_MARGIN * iris.r)
        for points in map(contours.outline, (pupil, iris))
    )
    trust = np.where(open_iris, np.where(SIDES, 1, _OFF_SIDES), _UNDER_LID * SIDES)
    iris = contours.follow_limbus(pyramid, iris, pupil, trust, lids=True)
    pupil = contours.follow_pupil(pyramid, pupil, np.where(open_pupil, 1, _UNDER_LID))
    sound = evidence.room(pupil, iris) > _LEAST_ROOM
    return replace(rough, pupil=pupil, iris=iris) if sound else rough
