"""Ground truth: the mask, the label map and the lids' parabolas.

While a photograph is drawn, its `parts` hold what lies at each pixel (SKIN to PUPIL), plus a flag
for each thing in front of that.
"""

import cv2
import numpy as np

from collarette.core.eye import CLEAR, COVERED, Eyelid, Grey
from collarette.core.synthesis.capture.lids import Lids
from collarette.core.synthesis.capture.view import View

SKIN, SCLERA, IRIS, PUPIL = range(4)
UNDER_LASH, UNDER_REFLECTION = 4, 8

LABELS = {"skin": SKIN, "sclera": SCLERA, "iris": IRIS, "pupil": PUPIL, "lash": 4, "reflection": 5}
"""The values of a label map. The brow and the inner corner's flesh count as skin and sclera."""

_PARTS = np.arange(256)
_MASK = np.select([_PARTS == IRIS, _PARTS % UNDER_LASH == IRIS], [CLEAR, COVERED]).astype(np.uint8)
_LABEL = np.select(
    [_PARTS & UNDER_LASH > 0, _PARTS & UNDER_REFLECTION > 0],
    [LABELS["lash"], LABELS["reflection"]],
    _PARTS,
).astype(np.uint8)
_NODES = np.array([-0.775, 0, 0.775])  # Gauss's: a parabola through them is nearly the best fit


def mask_of(parts: Grey) -> Grey:
    """CLEAR, COVERED or 0 at each pixel."""
    return np.asarray(cv2.LUT(parts, _MASK), np.uint8)


def label_map_of(parts: Grey) -> Grey:
    """The value in LABELS of what is seen at each pixel."""
    return np.asarray(cv2.LUT(parts, _LABEL), np.uint8)


def eyelids(lids: Lids, view: View, iris_x: float) -> tuple[Eyelid, Eyelid]:
    """Parabolas along the upper and the lower margin, where they pass an iris at `iris_x`."""
    x = iris_x + _NODES
    upper, lower = view.to_image(x + 1j * np.array(lids.margins(x))).tolist()
    return _parabola(*upper), _parabola(*lower)


def _parabola(first: complex, middle: complex, last: complex) -> Eyelid:
    before, after = first - middle, last - middle
    curvature = (after.imag / after.real - before.imag / before.real) / (after.real - before.real)
    return Eyelid(
        middle.real, middle.imag, after.imag / after.real - curvature * after.real, curvature
    )
