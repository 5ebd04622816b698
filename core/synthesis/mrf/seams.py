"""Joining patches without blurring them: cut where they agree, then level what step is left."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from collarette.core.compiled import kernel
from collarette.core.eye import STRIP_COLUMNS, STRIP_ROWS
from collarette.core.synthesis.mrf.index import COLUMNS, HIGH, WIDE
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

HEIGHT, WIDTH = 2 * HIGH, 2 * WIDE
_ACROSS, _DOWN = WIDTH - 2 * math.ceil(COLUMNS / PER_RING), HEIGHT - 2 * TOPS[1]


def _damping():
    down = 2 - 2 * np.cos(np.pi * np.arange(STRIP_ROWS) / STRIP_ROWS)
    across = 2 - 2 * np.cos(2 * np.pi * fft.rfftfreq(STRIP_COLUMNS))
    return (1 / (REACH**-2 + down[:, None] + across)).astype(np.float32)


_DAMPING = _damping()


def join(details, gains, plan):
    layers = np.zeros((3, STRIP_ROWS, STRIP_COLUMNS), np.float32)
    _paste(details, gains, plan, layers)
    values, down, across = layers
    down -= np.diff(values, axis=0, prepend=values[:1])
    across -= values - np.roll(values, 1, axis=1)
    pull = across - np.roll(across, -1, axis=1) - np.diff(down, axis=0, append=np.float32(0))
    spectrum = fft.rfft(fft.dct(pull, axis=0)) * _DAMPING
    return values + fft.idct(fft.irfft(spectrum), axis=0)


@kernel
def _paste(details, gains, plan, layers):
    patch = np.empty((HEIGHT, WIDTH), np.float32)
    error = np.empty((HEIGHT, WIDTH), np.float32)
    kept = np.empty((HEIGHT, WIDTH), np.bool_)
    for index in range(len(plan)):
        strip, top, left = plan[index, STRIP], 2 * plan[index, TOP], 2 * plan[index, LEFT]
        row, start = 2 * plan[index, ROW], 2 * plan[index, COLUMN]
        for y in range(HEIGHT):
            for x in range(WIDTH):
                across = WIDTH - 1 - x if plan[index, MIRRORED] else x
                patch[y, x] = (
                    gains[strip] * details[strip, row + y, (start + across) % STRIP_COLUMNS]
                )
                error[y, x] = (patch[y, x] - layers[0, top + y, (left + x) % STRIP_COLUMNS]) ** 2
                kept[y, x] = False
        if index % PER_RING:
            _cut(error[:, :_ACROSS], kept[:, :_ACROSS])
        if index % PER_RING == PER_RING - 1:
            _cut(error[:, : -_ACROSS - 1 : -1], kept[:, : -_ACROSS - 1 : -1])
        if top:
            _cut(error.T[:, :_DOWN:1][::1], kept.T[:, :_DOWN:1][::1])
        for y in range(HEIGHT):
            for x in range(WIDTH):
                column = (left + x) % STRIP_COLUMNS
                if not kept[y, x]:
                    layers[0, top + y, column] = patch[y, x]
                if y and not (kept[y, x] and kept[y - 1, x]):
                    layers[1, top + y, column] = patch[y, x] - patch[y - 1, x]
                if x and not (kept[y, x] and kept[y, x - 1]):
                    layers[2, top + y, column] = patch[y, x] - patch[y, x - 1]


@kernel
def _cut(error, kept):
    """Mark what lies on or left of the top-to-bottom path of least error."""
    rows, columns = error.shape
    total = np.full((rows + 1, columns + 1), np.inf, np.float32)
    for y in range(rows):
        for x in range(columns - 1):
            before = min(total[y - 1, x], total[y - 1, x + 1], total[y - 1, x - 1]) if y else 0
            total[y, x] = before + error[y, x] + error[y, x + 1]
    low, high, best = 0, columns - 1, 0
    for y in range(rows - 1, -1, -1):
        best = low
        for x in range(low, high):
            if total[y, x] < total[y, best]:
                best = x
        for x in range(best + 1):
            kept[y, x] = True
        low, high = max(best - 1, 0), min(best + 2, columns - 1)
