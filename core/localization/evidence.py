"""How much two circles look like an eye."""

import numpy as np

from collarette.core.eye import Contour
from collarette.core.localization.contours import ANGLES, DIRECTIONS
from collarette.core.localization.pyramid import Pyramid

SIDES = (np.sin(ANGLES) > -0.5) & (np.sin(ANGLES) < 0.75)


def confidence(pyramid: Pyramid, pupil: Contour, iris: Contour) -> float:
    """From 0 for nothing to 1 for a plain eye."""
    if abs(complex(pupil.x - iris.x, pupil.y - iris.y)) + pupil.r > 0.85 * iris.r:
        return 0.0
    inner = complex(pupil.x, pupil.y) + DIRECTIONS[:, None] * pupil.r * np.array(
        [0.3, 0.55, 0.85, 1]
    )
    outer = complex(iris.x, iris.y) + DIRECTIONS[:, None] * iris.r * np.array([1, 1.1])
    ring = inner[:, 3:] + (outer[:, :1] - inner[:, 3:]) * np.array([0.15, 0.3, 0.5, 0.7, 0.85])
    v = pyramid.log(pyramid.sample(np.hstack([inner[:, :3], ring, outer[:, 1:]]), iris.r / 40))
    dark = np.median(v[:, :3])
    a = np.clip((v[:, 3] - np.maximum(v[:, 2], dark)) / 0.3, -1, 1).mean()
    b = np.clip((v[SIDES, 8] - v[SIDES, 7]) / 0.08, -1, 1).mean()
    c = np.clip((v[SIDES, 3:8].min(1) - dark) / 0.2, -1, 1).mean()
    d = np.median(np.ptp(v[SIDES, 4:8], axis=1))
    return float(np.clip((a + b + c) / 3 - 0.5 * d, 0, 1))
