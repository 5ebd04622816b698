"""Comparing two details while letting each sector slip a little.

A boundary that is a pixel out, a changed pupil or a sideways glance moves parts of a strip by a
cell or two. After the best rotation, dynamic programming finds the smooth path of slips round the
iris that agrees best.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import fft

from collarette.core.analysis.details import COLUMNS, ROWS
from collarette.core.compiled import kernel
from collarette.core.eye import Plane

Slips = NDArray[np.int64]

TURNS = np.arange(-20, 21)
"""The rotations searched, in columns: 28 degrees each way."""

_SECTORS = 16
_SLIP_DOWN, _SLIP_ACROSS = 3, 4  # cells each way
_BEND = 0.1  # cost of one cell's change between sectors, in sds: less helps strangers as well
_STRAY = 0.002  # cost of a sector's squared slip
_LIFTS = (-2, 0, 2)  # rows by which the whole probe is moved while the rotation is sought
_TOP = 3 * COLUMNS // 4  # the path starts and ends under the upper lid
_MARGIN = int(TURNS.max()) + _SLIP_ACROSS + 1


@dataclass(frozen=True, eq=False)
class Pattern:
    """A detail's values, or a user's template, with what each comparison needs of it."""

    values: Plane

    @cached_property
    def row_spectra(self) -> NDArray[np.complex64]:
        return fft.rfft(self.values)

    @cached_property
    def lifted_spectra(self) -> NDArray[np.complex64]:
        padded = np.pad(self.row_spectra, ((_SLIP_DOWN, _SLIP_DOWN), (0, 0)))
        return np.array([padded[_SLIP_DOWN + lift :][:ROWS] for lift in _LIFTS])

    @cached_property
    def power(self) -> Plane:
        """The power spectrum, of mean 1: the transform of the strengths of all its cliques."""
        waves = fft.fft(self.row_spectra, axis=0).ravel()
        power = (waves * waves.conj()).real
        return power * np.float32(len(power) / (power.sum() + 1e-12))

    @cached_property
    def columns(self) -> Plane:
        """Column by column from the top, with margins in which a slip is a step along memory."""
        laid = np.zeros((COLUMNS + 2 * _MARGIN, ROWS + 2 * _SLIP_DOWN), np.float32)
        order = np.arange(len(laid)) + _TOP - _MARGIN
        laid[:, _SLIP_DOWN:-_SLIP_DOWN] = self.values.T.take(order, axis=0, mode="wrap")
        return laid


@dataclass(frozen=True, eq=False)
class Fit:
    """`score` is the agreement in sds of a stranger's. `slips` is sectors x (down, across)."""

    score: float
    turn: int
    slips: Slips

    def align(self, field: Plane) -> Plane:
        """A field of the probe, moved onto the template."""
        middles = _TOP + (np.arange(_SECTORS) + 0.5) * COLUMNS / _SECTORS - 0.5
        columns = np.arange(COLUMNS)
        down, across = (np.interp(columns, middles, slip, period=COLUMNS) for slip in self.slips.T)
        x = np.tile((columns + across + self.turn) % COLUMNS, (ROWS, 1)).astype(np.float32)
        y = (np.arange(ROWS)[:, None] + down).astype(np.float32)
        closed = np.hstack([field, field[:, :1]])
        return np.asarray(cv2.remap(closed, x, y, cv2.INTER_LINEAR), np.float32)


def fit(template: Pattern, probe: Pattern) -> Fit:
    """The best agreement of a probe with a template.

    How far strangers stray depends on how much of both is seen, and on how coarse both are. The
    score is divided by that spread, so that one threshold holds for every user and camera.
    """
    rigid = fft.irfft((probe.lifted_spectra * template.row_spectra.conj()).sum(axis=1))
    turn = int(TURNS[rigid[:, TURNS].max(axis=0).argmax()])
    slips = np.empty((_SECTORS, 2), np.int64)
    coarseness = float(template.power @ probe.power) / len(probe.power)
    score = _best_path(template.columns, probe.columns, turn, coarseness, slips)
    return Fit(float(score), turn, slips)


@kernel
def _best_path(template: Plane, probe: Plane, turn: int, coarseness: float, slips: Slips) -> float:
    height, ours, theirs = template.shape[1], template.ravel(), probe.ravel()
    length, start = height * COLUMNS // _SECTORS, height * _MARGIN
    overlap, facing = np.float32(1), theirs[start + turn * height :]
    for cell in range(height * COLUMNS):
        overlap += (ours[start:][cell] * facing[cell]) ** 2
    scale = 1 / np.sqrt(overlap * max(coarseness, 1.0))

    downs, acrosses = 2 * _SLIP_DOWN + 1, 2 * _SLIP_ACROSS + 1
    totals = np.zeros((_SECTORS + 1, downs, acrosses))
    origins = np.zeros((_SECTORS, downs, acrosses), np.int64)
    for sector in range(_SECTORS):
        piece = ours[start + sector * length :]
        for y in range(downs):
            for x in range(acrosses):
                down, across = y - _SLIP_DOWN, x - _SLIP_ACROSS
                facing = theirs[start + sector * length + (turn + across) * height + down :]
                agreement = np.float32(0)
                for cell in range(length):
                    agreement += piece[cell] * facing[cell]
                best = -np.inf
                for j in range(max(y - 1, 0), min(y + 2, downs)):
                    for i in range(max(x - 1, 0), min(x + 2, acrosses)):
                        total = totals[sector, j, i] - _BEND * (abs(j - y) + abs(i - x))
                        if total > best:
                            best, origins[sector, y, x] = total, j * acrosses + i
                stray = _STRAY * (down * down + across * across)
                totals[sector + 1, y, x] = best + scale * agreement - stray

    best, state = -np.inf, 0
    for y in range(downs):
        for x in range(acrosses):
            if totals[_SECTORS, y, x] > best:
                best, state = totals[_SECTORS, y, x], y * acrosses + x
    for sector in range(_SECTORS - 1, -1, -1):
        y, x = state // acrosses, state % acrosses
        slips[sector, 0], slips[sector, 1] = y - _SLIP_DOWN, x - _SLIP_ACROSS
        state = origins[sector, y, x]
    return best
