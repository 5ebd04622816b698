"""Example strips made ready to copy from: no lighting, no radial profile, no lids or lashes."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from collarette.core.eye import CLEAR, STRIP_COLUMNS, STRIP_ROWS, Grey
from collarette.core.synthesis.lighting import flatten

MARGIN = np.ones((5, 9), np.uint8)
"""What lies this near to a lid, lash or reflection is left out too, for its shadow or its glow."""


@dataclass(frozen=True, eq=False)
class Bank:
    """Strips as `profiles` (n x 64), which times 1 + `details` (n x 64 x 512) is their brightness."""

    details: NDArray[np.float32]
    profiles: NDArray[np.float32]
    clear: NDArray[np.bool_]
    eyes: NDArray[np.int64]


def prepare(pixels: Grey, masks: Grey, eyes: NDArray[np.int64]) -> Bank:
    details = np.empty(pixels.shape, np.float32)
    profiles = np.empty(pixels.shape[:2], np.float32)
    clear = np.empty(pixels.shape, bool)
    for index, (strip, mask) in enumerate(zip(pixels, masks, strict=True)):
        values = flatten(strip, mask)
        profiles[index] = values.mean(axis=1)
        details[index] = values / profiles[index, :, None] - 1
        clear[index] = cv2.erode(mask, MARGIN) == CLEAR
    return Bank(details, profiles, clear, np.unique(eyes, return_inverse=True)[1])
