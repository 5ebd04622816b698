"""Making copied patches unlike their source, which matters most when there are few source eyes."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from collarette.core import periodic
from collarette.core.eye import Plane
from collarette.core.planes import resized
from collarette.core.strip_size import STRIP_COLUMNS, STRIP_ROWS

WARP_GRID = (4, 32)
"""Rows and columns of independent displacements. Finer bends a crypt more than it moves it."""
WARP = (1.0, 1.4)
"""Their sigma down and across at full strength, in pixels. More looks like marbling."""
BULGE = 5.0
"""The most rows by which the middle of the strip, and so the collarette, moves in or out."""

GRID = (16, 256)
"""Rows and columns at which likeness to a source eye is measured."""
SECTOR, BLOCK = 32, 8
"""Columns of that grid in 45 degrees, and between the starts of the new texture's sectors."""
WAVELENGTHS = (40, 20)
"""In pixels. The two bands span what iris codes read."""
BANDWIDTH = 0.6
"""Sigma of a band in log frequency. Narrower leaves a gap between the two."""
TOLERATED, LEFT_OVER = 2.6, 1.6
"""A likeness above the first is brought down to the second, in standard deviations.

The nearest sectors of two strangers reach about 4. Lower changes more of the texture.
"""


def warp(values: Plane, strength: float, rng: np.random.Generator) -> Plane:
    """Bend a strip smoothly at random, so that no crypt keeps its shape or its radius."""
    shifts = strength * np.reshape(WARP, (2, 1, 1)) * rng.standard_normal((2, *WARP_GRID))
    down, across = (periodic.enlarge(shift.astype(np.float32), values.shape) for shift in shifts)
    down += np.float32(strength**2 * rng.uniform(-BULGE, BULGE))
    y = np.arange(STRIP_ROWS, dtype=np.float32)[:, None]
    x = np.arange(STRIP_COLUMNS, dtype=np.float32)
    y = y + down * np.sin(y * np.float32(np.pi / (STRIP_ROWS - 1)))  # both boundaries stay put
    padded = np.pad(values, ((2, 2), (0, 0)), "edge")  # or rows would wrap as columns do
    bent = cv2.remap(padded, x + across, y + 2, cv2.INTER_CUBIC, borderMode=cv2.BORDER_WRAP)
    return np.asarray(bent, np.float32)


def push_away(values: Plane, source: Plane, clear: NDArray[np.bool_]) -> Plane:
    """Take out what makes any sector, at any angle or mirrored, much like one of the source."""
    seen = resized(clear.astype(np.float32), GRID)
    correction = np.zeros(GRID, np.float32)
    for wavelength in WAVELENGTHS:
        own, contrast = _band(values, np.ones_like(seen), wavelength)
        other = _band(source, seen, wavelength)[0] * seen
        correction += contrast * (_excess(own, other) + _excess(own, other[:, ::-1]))
    return values - periodic.enlarge(correction, values.shape)


def _band(values: Plane, seen: Plane, wavelength: int) -> tuple[Plane, Plane]:
    """One band of angular frequencies, softly reduced to its sign, and its contrast in each row."""
    gains = periodic.log_gabor(GRID[1], STRIP_COLUMNS / wavelength, BANDWIDTH)
    band = fft.irfft(fft.rfft(resized(values, GRID)) * gains)
    contrast = np.sqrt((band**2 * seen).sum(axis=1) / (seen.sum(axis=1) + 1) + 1e-12)[:, None]
    return np.tanh(1.5 * band / contrast), contrast


def _excess(own: Plane, other: Plane) -> Plane:
    """The part of `own` that accounts for each of its peaks of likeness to `other`."""
    blocks = GRID[1] // BLOCK
    other = np.hstack([other, other[:, :SECTOR]])
    theirs = sliding_window_view(other.T, (SECTOR, GRID[0]))[:-1].reshape(GRID[1], -1)
    starts = BLOCK * np.arange(blocks)[:, None]
    sectors = (starts + np.arange(SECTOR)) % GRID[1]
    sums = own.T[sectors].reshape(blocks, -1) @ theirs.T
    energies = np.einsum("ij,ij->i", theirs, theirs) + 1
    places = (starts + np.arange(GRID[1])) % GRID[1]  # by our sector, and by the turn to theirs
    likeness = np.take_along_axis(sums / np.sqrt(energies), places, axis=1)
    likeness /= likeness.std() + 1e-9
    nearby = cv2.dilate(likeness, np.ones((SECTOR // BLOCK + 1, 5), np.uint8))
    excess = np.zeros_like(own)
    for block, turn in np.argwhere((likeness > TOLERATED) & (likeness == nearby)):
        place = places[block, turn]
        share = (1 - LEFT_OVER / likeness[block, turn]) * sums[block, place] / energies[place]
        excess[:, sectors[block]] += share * other[:, place : place + SECTOR]
    return excess
