"""Image operations on strips, whose last column joins the first."""

import math

import cv2
import numpy as np

from collarette.core.eye import Plane
from collarette.core.planes import gaussian, resized

CUBIC_REACH = 2
"""Cells beyond its own that cubic interpolation reads."""


def enlarge(field: Plane, shape: tuple[int, ...]) -> Plane:
    """Cubic interpolation to `shape`, whose columns must be a multiple of the field's."""
    rows, columns = shape
    margin = CUBIC_REACH * columns // field.shape[1]
    large = resized(_wrap(field, CUBIC_REACH), (rows, columns + 2 * margin), cv2.INTER_CUBIC)
    return large[:, margin:-margin]


def blur(field: Plane, down: float, across: float) -> Plane:
    """A Gaussian blur with these sigmas, in cells."""
    tall, wide = math.ceil(2.5 * down), math.ceil(2.5 * across)
    size = (2 * wide + 1, 2 * tall + 1)
    smooth = cv2.GaussianBlur(_wrap(field, wide), size, sigmaX=across, sigmaY=down)
    return np.asarray(smooth[:, wide:-wide], np.float32)


def log_gabor(columns: int, peak: float, bandwidth: float) -> Plane:
    """The gains of a band round the iris, for the terms of `rfft` on so many columns.

    It is a Gaussian in log frequency about `peak` cycles, so a constant gives no response.
    """
    cycles = np.arange(1, columns // 2)
    return np.pad(gaussian(np.log(cycles / peak), bandwidth), 1)


def _wrap(field: Plane, margin: int) -> Plane:
    return np.asarray(cv2.copyMakeBorder(field, 0, 0, margin, margin, cv2.BORDER_WRAP), np.float32)
