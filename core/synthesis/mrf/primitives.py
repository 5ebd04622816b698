"""The small pieces of real iris that the thesis's synthesis copies from (3.1, 3.2.1.1)."""

import numpy as np
from numpy.typing import NDArray

from collarette.core.eye import STRIP_COLUMNS, STRIP_ROWS
from collarette.core.synthesis.mrf.bank import Bank

CANDIDATES = 48
"""Squares looked at for each primitive. More finds a clear one in a more covered eye."""
SHORTLIST = 6
"""Clear squares among which the most textured is taken. More gives richer, less varied eyes."""
RUFF_ROWS = 3
"""Rows by the pupil, and by the sclera, that show a boundary more than they show texture."""


def cut(
    strips: NDArray[np.generic], strip: int, row: int, column: int, shape: tuple[int, int]
) -> NDArray[np.generic]:
    """A rectangle of one strip. It may run past the last column to the first."""
    columns = np.arange(column, column + shape[1]) % STRIP_COLUMNS
    return strips[strip, row : row + shape[0]].take(columns, axis=1)


def choose(
    bank: Bank, count: int, side: int, rng: np.random.Generator
) -> list[NDArray[np.float32]]:
    """One clear, well textured square from each of `count` zones, from the pupil outwards.

    The thesis picks them by eye. They come from different eyes while there are enough.
    """
    eyes = np.resize(rng.permutation(bank.eyes.max() + 1), count)
    margin = min(RUFF_ROWS, (STRIP_ROWS - side) // 2)
    chosen = []
    for zone, eye in enumerate(eyes):
        middles = (zone + rng.random(CANDIDATES)) * STRIP_ROWS / count
        rows = (middles - side / 2).astype(int).clip(margin, STRIP_ROWS - side - margin)
        strips = rng.choice(np.flatnonzero(bank.eyes == eye), CANDIDATES)
        places = list(zip(strips, rows, rng.integers(STRIP_COLUMNS, size=CANDIDATES), strict=True))
        places.sort(key=lambda place: -cut(bank.clear, *place, (side, side)).sum())
        squares = [cut(bank.details, *place, (side, side)) for place in places[:SHORTLIST]]
        chosen.append(max(squares, key=lambda square: np.median(np.abs(square - square.mean()))))
    return chosen
