"""Plots of thousands of points in a few milliseconds.

Matplotlib takes 70 ms to lay out a chart's text. So it draws each frame once, and the data is
painted onto a copy.
"""

import functools
import math
from dataclasses import dataclass

import cv2
import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg

from collarette.core import charts
from collarette.core.eye import Floats, Grey
from collarette.core.planes import resized, trace

Colour = tuple[int, int, int]

_STYLE = {"axes.titlesize": 10, "axes.titley": 1}
_ROUND = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)


@dataclass(frozen=True)
class Frame:
    """A chart without its data. `size` is in inches, at 100 pixels each."""

    size: tuple[float, float]
    title: str
    xlabel: str
    ylabel: str
    xlim: tuple[float, float]
    ylim: tuple[float, float]
    bands: bool = False
    """Rule a line at each whole y."""


class Plot:
    """A frame being filled in. `pixels` is the picture so far, in RGB."""

    def __init__(self, frame: Frame) -> None:
        blank, inside = _rendered(frame)
        self.pixels = blank.copy()
        self._frame, self._inside = frame, self.pixels[inside]

    def image(self, shares: Floats, colour_map: str) -> None:
        """Fill the frame with cells, coloured by values from 0 to 1."""
        self._inside[:] = resized(
            colours(shares, colour_map), self._inside.shape, cv2.INTER_NEAREST_EXACT
        )

    def line(self, x: Floats, y: Floats, colour: Colour) -> None:
        """Join the points."""
        across, down = self._placed(x, y)
        trace(self._inside, across + 1j * down, colour)

    def squares(self, x: Floats, y: Floats, side: int, colour: Colour | Grey) -> None:
        """Mark each point, in one colour or in its own. Later points cover earlier ones."""
        reach = np.arange(side) - side // 2
        columns, rows = (
            (np.rint(middles).astype(int)[:, None] + reach).clip(0, size - 1)
            for middles, size in zip(self._placed(x, y), self._inside.shape[1::-1], strict=True)
        )
        self._inside[rows[:, :, None], columns[:, None]] = np.reshape(colour, (-1, 1, 1, 3))

    def _placed(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        (left, right), (bottom, top) = self._frame.xlim, self._frame.ylim
        rows, columns, _ = self._inside.shape
        return (x - left) / (right - left) * columns - 0.5, (y - top) / (bottom - top) * rows - 0.5


def colours(shares: Floats, colour_map: str) -> Grey:
    """The RGB that one of matplotlib's colour maps gives to values from 0 to 1."""
    return np.ascontiguousarray(mpl.colormaps[colour_map](shares, bytes=True)[..., :3])


def rounded_up(value: float) -> float:
    """A round number a little above a positive one, so that many plots share a frame."""
    unit = 10 ** math.floor(math.log10(value))
    return round(unit * next(step for step in _ROUND if step * unit >= value), 12)


@functools.lru_cache(maxsize=24)  # of about a megabyte each
def _rendered(frame: Frame) -> tuple[Grey, tuple[slice, slice]]:
    """The frame's pixels, and the rows and columns within its axes."""
    settings = {name: vars(frame)[name] for name in ("title", "xlabel", "ylabel", "xlim", "ylim")}
    with charts.drawing(_STYLE):
        axes = charts.axes(*frame.size, **settings)
        if frame.bands:
            axes.set_yticks(range(round(min(frame.ylim)), round(max(frame.ylim))))
            axes.grid(axis="y")
        canvas = FigureCanvasAgg(axes.get_figure(root=True))
        canvas.draw()  # type: ignore[no-untyped-call]
    pixels = np.asarray(canvas.buffer_rgba())[..., :3].copy()  # type: ignore[no-untyped-call]
    left, bottom, right, top = np.rint(axes.bbox.extents).astype(int).tolist()
    return pixels, np.s_[len(pixels) - top + 1 : len(pixels) - bottom, left + 1 : right]
