"""Image operations on strips, whose last column joins the first."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.float32]

CUBIC_REACH = 2
"""Cells beyond its own that cubic interpolation reads."""


def enlarge(field: Field, shape: tuple[int, ...]) -> Field:
    """Cubic interpolation to `shape`, whose columns must be a multiple of the field's."""
    rows, columns = shape
    margin = CUBIC_REACH * columns // field.shape[1]
    size = (columns + 2 * margin, rows)
    large = cv2.resize(_wrap(field, CUBIC_REACH), size, interpolation=cv2.INTER_CUBIC)
    return np.asarray(large[:, margin:-margin], np.float32)


def blur(field: Field, down: float, across: float) -> Field:
    """A Gaussian blur with these sigmas, in cells."""
    tall, wide = math.ceil(2.5 * down), math.ceil(2.5 * across)
    size = (2 * wide + 1, 2 * tall + 1)
    smooth = cv2.GaussianBlur(_wrap(field, wide), size, sigmaX=across, sigmaY=down)
    return np.asarray(smooth[:, wide:-wide], np.float32)


def _wrap(field: Field, margin: int) -> Field:
    return np.asarray(cv2.copyMakeBorder(field, 0, 0, margin, margin, cv2.BORDER_WRAP), np.float32)
