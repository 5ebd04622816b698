"""Ground truth: the mask, the label map and the lids' parabolas."""

import cv2
import numpy as np

from collarette.core.eye import CLEAR, COVERED, Contour, Eyelid, Grey
from collarette.core.synthesis.capture.brush import Plane
from collarette.core.synthesis.capture.lids import Lids
from collarette.core.synthesis.capture.view import View

LABELS = {"skin": 0, "sclera": 1, "iris": 2, "pupil": 3, "lash": 4, "reflection": 5}
"""The values of a label map."""

_LASH = 0.75  # a pixel is lash where lashes let less than this share of its light through


def mask_of(parts: Grey, lashes: Plane, glare: Grey) -> Grey:
    """The mask, from the label of what lies under lashes and reflections."""
    covered = (lashes < _LASH) | glare.view(bool)
    return (parts == LABELS["iris"]) * (CLEAR - covered * np.uint8(CLEAR - COVERED))


def label_map_of(parts: Grey, lashes: Plane, glare: Grey) -> Grey:
    """What is seen at each pixel."""
    labels = parts.copy()
    labels[glare.view(bool)] = LABELS["reflection"]
    labels[lashes < _LASH] = LABELS["lash"]
    return labels


def eyelids(lids: Lids, view: View, iris_x: float) -> tuple[Eyelid, Eyelid]:
    """The parabolas that best fit the upper and the lower margin where they pass the iris."""
    x = np.linspace(max(iris_x - 1, lids.inner.real), min(iris_x + 1, lids.outer.real), 12)
    fitted = []
    for margin in view.to_image(x + 1j * np.array([lids.upper(x), lids.lower(x)])):
        middle = margin.real.mean()
        powers = np.vander(margin.real - middle, 3, increasing=True)
        fitted.append(Eyelid(float(middle), *np.linalg.lstsq(powers, margin.imag)[0].tolist()))
    return fitted[0], fitted[1]
