"""The sheet that an iris is drawn on, and the random fields that every layer is made from.

Lengths in this package are in cells of a 64x512 strip, whatever the canvas's own resolution.
Across a typical iris, one such cell is about 0.06 mm each way.
"""

import functools

import cv2
import numpy as np

from collarette.core import periodic, planes
from collarette.core.eye import Plane
from collarette.core.strip_size import STRIP_COLUMNS, STRIP_ROWS

SCALE = 1.5
"""Canvas cells to a strip's cell. More keeps edges crisp in larger images, and costs time."""
ROWS, COLUMNS = round(SCALE * STRIP_ROWS), round(SCALE * STRIP_COLUMNS)
DOWN = ((np.arange(ROWS, dtype=np.float32) + 0.5) / SCALE)[:, None]
"""How far each row of the canvas is from the pupil."""


def noise(rng: np.random.Generator, down: int, around: int) -> Plane:
    """Smooth noise of about unit variance, from so many knots down the iris and round it.

    `around` must divide COLUMNS. With one knot down, the result is a single row.
    """
    return layered_noise(rng, {(down, around): 1}) if down > 1 else _rings(rng, 1, around)


def layered_noise(rng: np.random.Generator, sizes: dict[tuple[int, int], float]) -> Plane:
    """A sum of noises, given as the standard deviation at each count of knots down and around."""
    weights = np.hstack([size * _between(down) for (down, _), size in sizes.items()])
    return weights @ np.vstack([_rings(rng, *knots) for knots in sizes])


def _rings(rng: np.random.Generator, count: int, around: int) -> Plane:
    rings = periodic.enlarge(rng.standard_normal((count, around), np.float32), (count, COLUMNS))
    turn = rng.integers(COLUMNS)  # or all eyes would have their knots at the same angles
    return np.concatenate([rings[:, turn:], rings[:, :turn]], axis=1)


@functools.cache
def _between(rings: int) -> Plane:
    """The matrix that interpolates so many rings to every row: much faster than resizing."""
    weights = planes.resized(np.eye(rings, dtype=np.float32), (ROWS, rings), cv2.INTER_CUBIC)
    return np.asarray(weights / np.linalg.norm(weights, axis=1, keepdims=True), np.float32)


def slant(field: Plane, lean: float) -> Plane:
    """Shift a field round the iris by `lean` cells for each cell outwards."""
    shear = np.array([[1, lean, 0], [0, 1, 0]], np.float32)
    leaning = cv2.warpAffine(field, shear, (COLUMNS, ROWS), borderMode=cv2.BORDER_WRAP)
    return np.asarray(leaning, np.float32)


def bump(values: Plane, centre: float, width: float) -> Plane:
    """A bell of height 1, close to a Gaussian whose sigma is `width`, that falls to exactly 0."""
    bell = values - centre
    bell *= bell
    bell *= -1 / (2.3 * width) ** 2
    bell += 1
    np.clip(bell, 0, 1, out=bell)
    bell *= bell
    return bell


def along(row: Plane, across: np.ndarray) -> np.ndarray:
    """The values of a single row at these positions round the iris."""
    return row[0, (across * SCALE).astype(int) % COLUMNS]
