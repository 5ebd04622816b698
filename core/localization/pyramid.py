"""An image at every scale, so that each step works at the size that suits it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from collarette.core.errors import InputError, LimitError
from collarette.core.eye import Contour, Floats, Grey, Plane, Points
from collarette.core.planes import remap

_SMALLEST_SIDE = 12  # pixels; a smaller level cannot hold the smallest circle searched for
_LONGEST_SIDE = 32_766  # pixels; OpenCV cannot resample a larger image
_SURVEYED_AREA = 10_000  # pixels of the level on which black is sought, clear of noise
_VEIL = 0.25  # share of white above which the darkest grey is taken for haze
_TOE = 0.06  # share of white added before the logarithm: more calms noise, less finds dark pupils


def as_grey(pixels: Grey) -> Grey:
    """Grey pixels as they are, or the red channel of RGB, in which melanin hides the least."""
    if pixels.dtype != np.uint8 or pixels.ndim < 2 or pixels.shape[2:] not in ((), (3,)):
        raise InputError("an image must be 8-bit, and grey or RGB")
    return np.ascontiguousarray(pixels if pixels.ndim == 2 else pixels[..., 0])


@dataclass(frozen=True)
class Window:
    """A square view centred on (x, y), reaching `half` cells of `step` pixels to each side."""

    x: float
    y: float
    step: float
    half: int

    @property
    def matrix(self) -> Floats:
        """The affine map from the window's cells to the image's pixels."""
        reach = self.half * self.step
        return np.array([[self.step, 0, self.x - reach], [0, self.step, self.y - reach]])

    def to_image(self, circle: Contour) -> Contour:
        """A circle given in cells, in pixels."""
        x, y = (circle.x - self.half) * self.step, (circle.y - self.half) * self.step
        return Contour(self.x + x, self.y + y, circle.r * self.step)


class Pyramid:
    """An image halved again and again. Pixel i of level n lies at pixel i * 2**n of the image."""

    def __init__(self, image: Grey) -> None:
        if max(image.shape) > _LONGEST_SIDE:
            raise LimitError(f"a side of the image is longer than {_LONGEST_SIDE:,} pixels")
        self.levels = [image]
        while min(self.levels[-1].shape) >= 2 * _SMALLEST_SIDE:
            self.levels.append(np.asarray(cv2.pyrDown(self.levels[-1]), np.uint8))
        darkest = int(self.levels[self.first_within(_SURVEYED_AREA)].min())
        white = max(int(self.levels[-1].max()), darkest + 1)
        self.black = max((darkest - _VEIL * white) / (1 - _VEIL), 0)
        """The grey that haze or glare has added everywhere."""
        greys = np.maximum(np.arange(256, dtype=np.float32) - self.black, 0)
        self._logarithms = np.log(greys + _TOE * (white - self.black))

    def first_within(self, area: int) -> int:
        """The finest level of at most `area` pixels, or else the coarsest."""
        return sum(level.size > area for level in self.levels[:-1])

    def log(self, pixels: np.ndarray) -> Plane:
        """Log brightness, in which an edge is as strong in shade as in light."""
        return np.asarray(cv2.LUT(pixels, self._logarithms), np.float32)

    def view(self, window: Window) -> Grey:
        """The window's cells. Past the frame, the frame's edge repeats."""
        level = self._level(window.step)
        size = 2 * window.half + 1
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        matrix = window.matrix / 2**level
        cells = cv2.warpAffine(
            self.levels[level], matrix, (size, size), flags=flags, borderMode=cv2.BORDER_REPLICATE
        )
        return np.asarray(cells, np.uint8)

    def sample(self, points: Points, step: float) -> Grey:
        """The image at a grid of points, without detail much finer than `step` pixels."""
        level = self._level(step)
        return remap(self.levels[level], points / 2**level)

    def _level(self, step: float) -> int:
        return min(max(math.floor(math.log2(step) + 0.2), 0), len(self.levels) - 1)


def without_glints(pixels: Grey, size: int) -> Grey:
    """Pixels with every bright spot narrower than `size` filled from its surroundings."""
    square = np.ones((size, size), np.uint8)
    return np.asarray(cv2.morphologyEx(pixels, cv2.MORPH_OPEN, square), np.uint8)


def shrunk(pixels: Grey, stride: int) -> Grey:
    """Every `stride`-th pixel, averaged with its neighbours."""
    return np.asarray(cv2.blur(pixels, (stride, stride))[::stride, ::stride], np.uint8)


def inside(points: Points, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """Which points lie within an image of the given shape."""
    x, y = points.real, points.imag
    return (x >= 0) & (x <= shape[1] - 1) & (y >= 0) & (y <= shape[0] - 1)
