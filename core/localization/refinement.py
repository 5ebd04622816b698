"""From the best reading of an image to its final boundaries and lids."""

from dataclasses import replace

import numpy as np

from collarette.core.eye import Contour, Geometry
from collarette.core.localization import candidates, contours, evidence, eyelids
from collarette.core.localization.evidence import SIDES, Reading
from collarette.core.localization.pyramid import Pyramid

_LID_MARGIN = 0.05  # of the iris's radius; an edge this near a lid may be the lid's
_UNDER_LID = 0.15  # trust in a ray that a lid covers, in case the lid is misplaced
_OFF_SIDES = 0.5  # trust in the limbus's top and bottom, where a lid's edge runs alongside
_PUPIL_DRIFT = 0.08  # of the iris's radius, by which a pupil may lie off its centre in daylight
_SETTLING = 3  # rounds
_SETTLED = 0.03  # iris radii; boundaries that moved more are followed again, which takes time
_LEAST_ROOM = 0.03  # iris radii between the boundaries; with less, one has slipped onto the other


def refine(pyramid: Pyramid, reading: Reading) -> Geometry:
    """The geometry of a reading, with both boundaries followed where the lids leave them open."""
    if not reading.pupil_guessed:
        first = _follow(pyramid, reading.pupil, reading.iris)
        moved = abs(first.iris.centre - reading.iris.centre)
        moved += abs(first.pupil.centre - reading.pupil.centre)
        settled = moved + abs(first.iris.r - reading.iris.r) <= _SETTLED * reading.iris.r
        return first if settled else _follow(pyramid, first.pupil, first.iris)
    # The limbus was found without a pupil to steady it, so the two settle in turn.
    iris = reading.iris
    for _ in range(_SETTLING):
        pupil = candidates.pupil_within(pyramid, iris, _PUPIL_DRIFT)
        geometry = _follow(pyramid, contours.follow_pupil(pyramid, pupil), iris)
        if not evidence.shows(pyramid, geometry.pupil, geometry.iris):
            geometry = _follow(pyramid, candidates.usual_pupil(iris), iris)
            geometry = replace(geometry, pupil=candidates.usual_pupil(geometry.iris))
        iris = geometry.iris
    return geometry


def _follow(pyramid: Pyramid, pupil: Contour, iris: Contour) -> Geometry:
    rough = Geometry(pupil, iris, *eyelids.find(pyramid, pupil, iris))
    open_pupil, open_iris = (
        rough.between_lids(points.real, points.imag, _LID_MARGIN * iris.r)
        for points in map(contours.outline, (pupil, iris))
    )
    trust = np.where(open_iris, np.where(SIDES, 1, _OFF_SIDES), _UNDER_LID * SIDES)
    iris = contours.follow_limbus(pyramid, iris, pupil, trust)
    pupil = contours.follow_pupil(pyramid, pupil, np.where(open_pupil, 1, _UNDER_LID))
    sound = evidence.room(pupil, iris) > _LEAST_ROOM
    return replace(rough, pupil=pupil, iris=iris) if sound else rough
