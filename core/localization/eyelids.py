"""Eyelids as parabolas (thesis 2.5.1, step 3)."""

import itertools

import cv2
import numpy as np

from collarette.core.eye import Contour, Eyelid, Floats
from collarette.core.localization import integro_differential as operator
from collarette.core.localization.pyramid import Plane, Pyramid, Window, without_glints

_CELLS = 40  # the iris's radius in the view in which lids are sought
_HALF = 50
_ACROSS = np.arange(-_HALF, _HALF + 1) / _CELLS
_SHAPES = np.array(
    list(itertools.product(np.linspace(-0.35, 0.35, 11), np.linspace(0.04, 0.46, 7)))
)
_PATHS = np.rint(_CELLS * (_SHAPES[:, :1] * _ACROSS + _SHAPES[:, 1:] * _ACROSS**2)).astype(np.int64)


def window_on(iris: Contour) -> Window:
    """The view in which lids are sought."""
    return Window(iris.x, iris.y, iris.r / _CELLS, _HALF)


def strongest(merit: Plane, window: Window, upper: bool, apexes: range) -> tuple[Eyelid, float]:
    """The parabola along which `merit` sums highest, and that sum (equation 2.10).

    `apexes` are the rows at which it may cross the window's middle column.
    """
    bend = 1 if upper else -1
    totals = operator.path_sums(merit.T, bend * _PATHS, apexes)
    shape, apex = np.unravel_index(totals.argmax(), totals.shape)
    slope, curvature = (bend * _SHAPES[shape]).tolist()
    y = window.y + (apexes[apex] - _HALF) * window.step
    return Eyelid(window.x, y, slope, curvature / (_CELLS * window.step)), float(totals.max())


def find(pyramid: Pyramid, pupil: Contour, iris: Contour) -> tuple[Eyelid | None, Eyelid | None]:
    """The upper and the lower lid's margin."""
    window = window_on(iris)
    cells = cv2.medianBlur(without_glints(pyramid.view(window), 3), 5)
    rise = cv2.Sobel(pyramid.log(cells), -1, 0, 1, scale=1 / 8)
    x, y = _ACROSS * iris.r + iris.x, _ACROSS[:, None] * iris.r + iris.y
    away = (np.hypot(x - pupil.x, y - pupil.y) > pupil.r + 0.1 * iris.r) & (
        np.abs(np.hypot(_ACROSS, _ACROSS[:, None]) - 1) > 0.05
    )
    merit = np.minimum(np.abs(rise), 0.05) * away
    upper, _ = strongest(merit, window, True, range(0, _HALF - 6))
    lower, _ = strongest(merit, window, False, range(_HALF + 14, 2 * _HALF + 1))
    return upper, lower
