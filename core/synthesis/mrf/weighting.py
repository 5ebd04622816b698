"""How likely each primitive is to supply each pixel (thesis 3.2.3)."""

import numpy as np
from numpy.typing import NDArray

from collarette.core import planes
from collarette.core.strip_size import STRIP_COLUMNS, STRIP_ROWS

PUPILLARY_ROWS = STRIP_ROWS // 3
PEAKS = (6, 14)
"""The fewest and the most Gaussian peaks. Each is a place for crypts."""
PEAK_SIGMA = (4.0, 10.0)
"""The range of a peak's sigma, in pixels."""


def linear(count: int) -> NDArray[np.float64]:
    """Count x 64 x 512 weights that fade from each primitive to the next, outwards (3.2.3.1)."""
    place = np.linspace(0, count - 1, STRIP_ROWS)
    by_row = np.maximum(1 - np.abs(place - np.arange(count)[:, None]), 0)
    return np.repeat(by_row[..., None], STRIP_COLUMNS, axis=2)


def gaussian(count: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """Count x 64 x 512 weights as in figure 3.7 (3.2.3.2).

    The first primitive has the inner third for certain. In the rest, the middle primitives take
    turns at Gaussian peaks in random places, and the last has what they leave.
    """
    weights = np.zeros((count, STRIP_ROWS, STRIP_COLUMNS))
    peaked = count - 2
    peaks = max(int(rng.integers(*PEAKS, endpoint=True)), peaked) if peaked > 0 else 0
    for peak in range(peaks):
        row, column = rng.uniform(PUPILLARY_ROWS, STRIP_ROWS), rng.uniform(0, STRIP_COLUMNS)
        down = np.arange(STRIP_ROWS) - row
        across = (np.arange(STRIP_COLUMNS) - column) % STRIP_COLUMNS
        across = np.minimum(across, STRIP_COLUMNS - across)
        tall, wide = rng.uniform(*PEAK_SIGMA, size=2)
        weights[1 + peak % peaked] += np.outer(
            planes.gaussian(down, tall), planes.gaussian(across, wide)
        )
    weights /= np.maximum(weights.sum(axis=0), 1)
    weights[-1] = np.maximum(1 - weights.sum(axis=0), 0)
    weights[:, :PUPILLARY_ROWS] = 0
    weights[0, :PUPILLARY_ROWS] = 1
    return weights


def choose(weights: NDArray[np.float64], rng: np.random.Generator) -> NDArray[np.int64]:
    """The primitive of each pixel, drawn with the weights as probabilities."""
    return (np.cumsum(weights[:-1], axis=0) <= rng.random(weights.shape[1:])).sum(axis=0)
