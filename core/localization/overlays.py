"""A picture of what was found, for a person to check."""

import numpy as np

from collarette.core.eye import COVERED, Eye, Grey
from collarette.core.planes import trace

_PUPIL, _LIMBUS, _LID, _COVER = (255, 200, 0), (0, 230, 120), (60, 170, 255), (255, 40, 90)


def overlay(eye: Eye) -> Grey:
    """The image in RGB: pupil yellow, limbus green, lids blue, lashes and reflections red."""
    picture = np.repeat(eye.image[..., None], 3, axis=2)
    covered = eye.mask == COVERED
    picture[covered] = picture[covered] // 2 + np.array(_COVER, np.uint8) // 2
    iris = eye.geometry.iris
    width = max(1, round(iris.r / 100))
    across = iris.x + iris.r * np.linspace(-1.2, 1.2, 49)
    for lid in (eye.geometry.upper_lid, eye.geometry.lower_lid):
        if lid:
            trace(picture, across + 1j * lid.height(across), _LID, width)
    angles = np.linspace(0, 2 * np.pi, 129)
    trace(picture, iris.points(angles), _LIMBUS, width)
    trace(picture, eye.geometry.pupil.points(angles), _PUPIL, width)
    return picture
