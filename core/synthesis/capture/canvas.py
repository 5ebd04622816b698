"""The sheet on which a person's face is painted once, in face coordinates."""

import numpy as np

from collarette.core.eye import Floats, Plane, Points
from collarette.core.planes import ramp

SCALE = 100
"""Pixels in one iris radius: about the cameras' own, so that sampling loses no detail."""
ROWS, COLUMNS = 800, 912
COARSE = 8
"""Pixels in one cell of the grid that holds the face's broad shape."""
FINE = 4
"""Likewise of the grid that holds mottling, shadows and the eyeball."""
_LEFT, _TOP = -4.8, -4.56


def axes(cell: int = 1, margin: int = 0) -> tuple[Plane, Plane]:
    """The x (a row) and the y (a column) of the centres of cells of `cell` pixels.

    `margin` adds that many pixels all round.
    """
    x, y = (
        (np.arange(-margin, size + margin, cell, dtype=np.float32) + (cell - 1) / 2) / SCALE
        for size in (COLUMNS, ROWS)
    )
    return np.asarray(x + _LEFT, np.float32), np.asarray(y + _TOP, np.float32)[:, None]


def interior(cell: int) -> Floats:
    """1 in most cells, falling to 0 at the canvas's edge.

    A wide view repeats the edge outwards, so detail has to fade out before it.
    """
    x, y = axes(cell)
    across, down = (
        ramp(np.minimum(line - line.min(), line.max() - line), 0, 0.7) for line in (x, y)
    )
    return across * down


def column(x: Floats) -> Floats:
    """The canvas's column at x."""
    return (x - _LEFT) * SCALE


def row(y: Floats) -> Floats:
    """The canvas's row at y."""
    return (y - _TOP) * SCALE


def pixels(points: Points) -> Points:
    """Column + i row of each x + iy."""
    return (points - complex(_LEFT, _TOP)) * SCALE
