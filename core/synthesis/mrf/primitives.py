"""The small pieces of real iris that the thesis's synthesis copies from (3.1, 3.2.1.1)."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from collarette.core.eye import Plane
from collarette.core.strip_size import STRIP_COLUMNS, STRIP_ROWS
from collarette.core.synthesis.bank import EDGE_ROWS, Bank

CANDIDATES = 48
"""Squares looked at for each primitive. More finds a clear one in a more covered eye."""
SHORTLIST = 6
"""Clear squares among which the most textured is taken. More gives richer, less varied eyes."""

Cell = TypeVar("Cell", bound=np.generic)


def cut(strip: NDArray[Cell], row: int, column: int, shape: tuple[int, int]) -> NDArray[Cell]:
    """A rectangle of a strip. It may run past the last column to the first."""
    columns = np.arange(column, column + shape[1]) % STRIP_COLUMNS
    return strip[row : row + shape[0]].take(columns, axis=1)


def choose(bank: Bank, count: int, side: int, rng: np.random.Generator) -> list[Plane]:
    """One clear, well textured square from each of `count` zones, from the pupil outwards.

    The thesis picks them by eye. They come from different eyes while there are enough.
    """
    eyes = np.resize(rng.permutation(bank.eyes.max() + 1), count)
    margin = min(EDGE_ROWS, (STRIP_ROWS - side) // 2)
    chosen, shape = [], (side, side)
    for zone, eye in enumerate(eyes):
        middles = (zone + rng.random(CANDIDATES)) * STRIP_ROWS / count
        rows = (middles - side / 2).astype(int).clip(margin, STRIP_ROWS - side - margin)
        strips = rng.choice(np.flatnonzero(bank.eyes == eye), CANDIDATES)
        places = list(zip(strips, rows, rng.integers(STRIP_COLUMNS, size=CANDIDATES), strict=True))
        places.sort(key=lambda place: -cut(bank.clear[place[0]], place[1], place[2], shape).sum())
        squares = [cut(bank.details[strip], y, x, shape) for strip, y, x in places[:SHORTLIST]]
        chosen.append(max(squares, key=lambda square: np.median(np.abs(square - square.mean()))))
    return chosen
