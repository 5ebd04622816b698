"""Joining patches without blurring them: cut where they agree, then level what step is left."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from collarette.core.compiled import kernel
from collarette.core.eye import Plane
from collarette.core.strip_size import STRIP_COLUMNS, STRIP_ROWS
from collarette.core.synthesis.mrf.index import HIGH, WIDE
from collarette.core.synthesis.mrf.patches import (
    COLUMN,
    LEFT,
    MIRRORED,
    PER_RING,
    ROW,
    STRIP,
    TOP,
    TOPS,
)

REACH = 4.0
"""Pixels over which a step at a cut is spread. More hides it better and shifts more of a patch."""

_HEIGHT, _WIDTH = 2 * HIGH, 2 * WIDE
_OVERLAP_DOWN = _HEIGHT - 2 * TOPS[1]
_OVERLAP_ACROSS = _WIDTH - 2 * math.ceil(STRIP_COLUMNS / 2 / PER_RING)
_LAPLACIAN = np.add.outer(  # its eigenvalues: cosines down the strip, and waves round it
    2 - 2 * np.cos(np.pi * np.arange(STRIP_ROWS) / STRIP_ROWS),
    2 - 2 * np.cos(2 * np.pi * fft.rfftfreq(STRIP_COLUMNS)),
).astype(np.float32)


def join(details: Plane, gains: Plane, plan: NDArray[np.int64]) -> Plane:
    """The planned patches as one strip at full resolution.

    It is the strip nearest to the cut patches whose gradients are the patches' own, across the
    cuts too: a screened Poisson equation, solved by transform.
    """
    layers = np.zeros((3, STRIP_ROWS, STRIP_COLUMNS), np.float32)
    _paste(details, gains, plan, layers)
    values, down, across = layers
    down -= np.diff(values, axis=0, prepend=values[:1])
    across -= values - np.roll(values, 1, axis=1)
    pull = across - np.roll(across, -1, axis=1) - np.diff(down, axis=0, append=np.float32(0))
    spectrum = fft.rfft(fft.dct(pull, axis=0)) / (REACH**-2 + _LAPLACIAN)
    return values + fft.idct(fft.irfft(spectrum), axis=0)


@kernel
def _paste(details: Plane, gains: Plane, plan: NDArray[np.int64], layers: Plane) -> None:
    """Lay each patch's values, and its differences down and across, over the earlier ones."""
    patch = np.empty((_HEIGHT, _WIDTH), np.float32)
    error = np.empty((_HEIGHT, _WIDTH), np.float32)
    kept = np.empty((_HEIGHT, _WIDTH), np.bool_)
    for index in range(len(plan)):
        strip, top, left = plan[index, STRIP], 2 * plan[index, TOP], 2 * plan[index, LEFT]
        row, start = 2 * plan[index, ROW], 2 * plan[index, COLUMN]
        for y in range(_HEIGHT):
            for x in range(_WIDTH):
                column = start + (_WIDTH - 1 - x if plan[index, MIRRORED] else x)
                patch[y, x] = gains[strip] * details[strip, row + y, column % STRIP_COLUMNS]
                error[y, x] = (patch[y, x] - layers[0, top + y, (left + x) % STRIP_COLUMNS]) ** 2
                kept[y, x] = False
        if index % PER_RING:
            _cut(error[:, :_OVERLAP_ACROSS], kept[:, :_OVERLAP_ACROSS])
        if index % PER_RING == PER_RING - 1:  # the last of a ring meets the first
            _cut(error[:, : -_OVERLAP_ACROSS - 1 : -1], kept[:, : -_OVERLAP_ACROSS - 1 : -1])
        if top:
            _cut(error.T[::-1, :_OVERLAP_DOWN], kept.T[::-1, :_OVERLAP_DOWN])
        for y in range(_HEIGHT):
            for x in range(_WIDTH):
                column = (left + x) % STRIP_COLUMNS
                if not kept[y, x]:
                    layers[0, top + y, column] = patch[y, x]
                if y and not (kept[y, x] and kept[y - 1, x]):
                    layers[1, top + y, column] = patch[y, x] - patch[y - 1, x]
                if x and not (kept[y, x] and kept[y, x - 1]):
                    layers[2, top + y, column] = patch[y, x] - patch[y, x - 1]


@kernel
def _cut(error: Plane, kept: NDArray[np.bool_]) -> None:
    """Mark what lies left of the path of least error from top to bottom (Efros and Freeman)."""
    rows, gaps = len(error), error.shape[1] - 1
    total = np.empty((rows, gaps), np.float32)
    for y in range(rows):
        for x in range(gaps):
            total[y, x] = error[y, x] + error[y, x + 1]
            if y:
                sides = min(total[y - 1, max(x - 1, 0)], total[y - 1, min(x + 1, gaps - 1)])
                total[y, x] += min(total[y - 1, x], sides)
    low, high = 0, gaps
    for y in range(rows - 1, -1, -1):
        best = low
        for x in range(low, high):
            if total[y, x] < total[y, best]:
                best = x
        for x in range(best + 1):
            kept[y, x] = True
        low, high = max(best - 1, 0), min(best + 2, gaps)
