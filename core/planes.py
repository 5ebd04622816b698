"""Operations on images that every stage needs, with OpenCV's results given their types."""

from typing import TypeVar, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from collarette.core.eye import Floats, Grey, Plane, Points

Pixels = TypeVar("Pixels", bound=np.ndarray)

FRACTION_BITS = 4


def resized(pixels: Pixels, shape: tuple[int, ...], method: int = cv2.INTER_AREA) -> Pixels:
    """The pixels at `shape`, rows by columns. By default each is the mean of those it covers."""
    return cast(Pixels, cv2.resize(pixels, (shape[1], shape[0]), interpolation=method))


def remap(pixels: Pixels, points: Points, method: int = cv2.INTER_LINEAR) -> Pixels:
    """The pixels at a grid of points. Past the frame, the frame's edge repeats."""
    return sampled(pixels, points.real.astype(np.float32), points.imag.astype(np.float32), method)


def sampled(pixels: Pixels, x: Floats, y: Floats, method: int = cv2.INTER_LINEAR) -> Pixels:
    """As `remap`, for points that are already two planes of single precision."""
    return cast(Pixels, cv2.remap(pixels, x, y, method, None, cv2.BORDER_REPLICATE))


def blur(pixels: Floats, sigma: float) -> Plane:
    """A Gaussian blur, with sigma in pixels."""
    return np.asarray(cv2.GaussianBlur(pixels, (0, 0), sigma), np.float32)


def trace(picture: Grey, points: Points, colour: tuple[int, int, int], width: int = 1) -> None:
    """Draw a smooth line through the points."""
    cv2.polylines(picture, [fixed_point(points)], False, colour, width, cv2.LINE_AA, FRACTION_BITS)


def fixed_point(points: Points) -> NDArray[np.int32]:
    """The x and y of each point as OpenCV draws them, given FRACTION_BITS."""
    return np.rint(np.stack([points.real, points.imag], -1) * 2**FRACTION_BITS).astype(np.int32)


def clamp(values: Floats, low: float = 0, high: float = 1) -> Floats:
    """`np.clip`, without the overhead that dominates on small arrays."""
    return np.minimum(np.maximum(values, low), high)


def ramp(values: Floats, start: float, end: float) -> Plane:
    """A smooth step from 0 at `start` to 1 at `end`."""
    share = clamp((values - start) * (1 / (end - start)))
    return cast(Plane, share * share * (3 - 2 * share))


def gaussian(distance: np.ndarray, sigma: float) -> Plane:
    """A bell of height 1 at a distance of 0."""
    return np.exp(-0.5 * (distance / sigma) ** 2).astype(np.float32)


def quantiles(values: np.ndarray, *shares: float) -> list[float]:
    """The values at those shares of the sorted whole."""
    ordered = np.sort(values, axis=None)  # np.quantile takes ten times as long on so few values
    return [float(ordered[int(share * len(ordered))]) for share in shares]
