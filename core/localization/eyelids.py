"""Eyelids as parabolas (thesis 2.5.1, step 3).

The thesis takes the parabola along which brightness changes most. That is often the top of the
lashes or a fold of skin, so by default a parabola is also scored by what it leaves uncovered.
"""

import itertools

import cv2
import numpy as np

from collarette.core.eye import Contour, Eyelid, Plane
from collarette.core.localization import integro_differential as operator
from collarette.core.localization.pyramid import Pyramid, Window, without_glints

_CELLS = 40  # the iris's radius in the view in which lids are sought
_HALF = 50
_ACROSS = np.arange(-_HALF, _HALF + 1, dtype=np.float32) / _CELLS
_RADII = np.hypot(_ACROSS, _ACROSS[:, None])
_IRIS, _SCLERA = _RADII < 0.95, _RADII > 1.07  # between them, the limbus would pass for a lid
_PLAIN = (_RADII < 0.9) & (np.abs(_ACROSS[:, None] - 0.15) < 0.3)  # iris that lids seldom cover

_SHAPES = np.array(list(itertools.product(np.arange(-7, 8) / 20, np.arange(9) / 20 + 0.04)))
_PATHS = np.rint(_CELLS * _SHAPES @ [_ACROSS, _ACROSS**2]).astype(np.int64)
_ODDNESS = (_SHAPES - (0, 0.2)) ** 2 @ [400, 700]  # the price of a steep or oddly curved lid
_APEXES = range(-2, _HALF - 4)

_KNEE = 0.02  # log brightness a cell, at which an edge counts half
# What each cue is worth, in the order of `_cues`: on the margin itself, and in the iris left open.
_UPPER = np.array([[7, 0, 1, 0, 0, 0], [0, 2.5, 0, -2, -3, 1.15]], np.float32)
_LOWER = np.array([[6.5, -2, 1.5, 0, 0, 0], [-1.8, 0.8, 0.5, 0, -1.3, 0.9]], np.float32)


def window_on(iris: Contour) -> Window:
    """The view in which lids are sought."""
    return Window(iris.x, iris.y, iris.r / _CELLS, _HALF)


def strongest(merit: Plane, window: Window, side: int, oddness: float = 0) -> Eyelid:
    """The parabola (equation 2.10) along which `merit` sums highest.

    `side` is 1 for the upper lid and -1 for the lower. `merit` covers that half of the window,
    with rows running from the window's edge to its middle.
    """
    totals = operator.path_sums(merit.T, _PATHS, _APEXES) - oddness * _ODDNESS[:, None]
    shape, apex = divmod(int(totals.argmax()), len(_APEXES))
    slope, curvature = (side * _SHAPES[shape]).tolist()
    y = window.y + side * (_APEXES[apex] - _HALF) * window.step
    return Eyelid(window.x, y, slope, curvature / (_CELLS * window.step))


def off_pupil(window: Window, pupil: Contour) -> np.ndarray:
    """Which cells of the window are clear of the pupil and its edge."""
    reach = _ACROSS * (_CELLS * window.step)
    squares = (reach + window.x - pupil.x) ** 2 + (reach + window.y - pupil.y)[:, None] ** 2
    return squares > (pupil.r + 3 * window.step) ** 2


def find(pyramid: Pyramid, pupil: Contour, iris: Contour) -> tuple[Eyelid | None, Eyelid | None]:
    """The upper and the lower lid's margin, or None for one that stays clear of the iris."""
    window = window_on(iris)
    lids = []
    for side, worth, cues in zip(
        (1, -1), (_UPPER, _LOWER), _cues(pyramid, window, pupil), strict=True
    ):
        margin, opening = (worth @ cues.reshape(len(cues), -1)).reshape(2, _HALF, -1)
        lid = strongest(margin + opening[::-1].cumsum(axis=0)[::-1], window, side, oddness=1)
        lids.append(lid if side * (iris.y - lid.y) < 1.25 * iris.r else None)
    return lids[0], lids[1]


def _cues(pyramid: Pyramid, window: Window, pupil: Contour) -> list[Plane]:
    """Maps from 0 to 1 for the upper half of the view, and for the lower half turned over."""
    cells = pyramid.view(window)
    smooth = pyramid.log(cv2.medianBlur(without_glints(cells, 3), 5))
    slope = cv2.Sobel(smooth, -1, 0, 1, scale=1 / 8)
    slope = slope / (np.abs(slope) + _KNEE)
    streaks = cv2.blur(np.abs(cv2.Sobel(pyramid.log(cells), -1, 1, 0, scale=1 / 8)), (3, 3))
    iris = off_pupil(window, pupil) & _IRIS
    plain = np.sort([smooth[iris & _PLAIN], streaks[iris & _PLAIN]])
    grey, grain = plain[:, plain.shape[1] // 2] if plain.size else (0, 0)
    pale = ((smooth - (grey + 0.05)) * 5).clip(0, 1)
    lashes = streaks / (streaks + (2 * grain + 0.004))

    halves = []
    for side in (1, -1):
        half = np.s_[:_HALF] if side == 1 else np.s_[:_HALF:-1]
        within, inward = iris[half].astype(np.float32), side * slope[half]
        darkening, brightening = np.maximum(-inward, 0), np.maximum(inward, 0)
        maps = [darkening * within, brightening * within, darkening * _SCLERA[half]]
        halves.append(np.array([*maps, pale[half] * within, lashes[half] * within, within]))
    return halves
