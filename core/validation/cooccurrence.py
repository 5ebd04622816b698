"""Grey-level co-occurrence features (thesis 3.4.1, equations 3.6 and 3.7)."""

import numpy as np
from numpy.typing import NDArray

from collarette.core.compiled import kernel
from collarette.core.eye import CLEAR, Strip
from collarette.core.planes import resized
from collarette.core.validation.settings import Contrast

SHAPE = (20, 360)
"""Rows and columns of the images that the thesis measures."""
DISPLACEMENTS = np.array([(down, across) for down in (0, 5, 10) for across in range(0, 181, 5)])
"""The 111 displacements, as rows and columns."""

_COVERED = 256  # a grey level of its own, whose pairs are not counted


def features(strip: Strip, contrast: Contrast = "standard") -> NDArray[np.float64]:
    """Energy, entropy (nats), contrast and homogeneity at each displacement: 111 x 4.

    The strip is first brought to SHAPE. Each matrix has 256 grey levels, counts the pairs of which
    both are clear, and is scaled to sum to one.
    """
    pixels, mask = (resized(plane, SHAPE) for plane in (strip.pixels, strip.mask))
    image = np.where(mask == CLEAR, pixels.astype(np.int64), _COVERED)
    table = np.zeros((len(DISPLACEMENTS), 4))
    logs = np.log(np.maximum(np.arange(image.size + 1), 1))
    counts = np.zeros((256, 256), np.int32)
    _measure(image, DISPLACEMENTS, contrast == "printed", logs, counts, table)
    return table


@kernel
def _measure(
    image: NDArray[np.int64],
    displacements: NDArray[np.int64],
    squared: bool,
    logs: NDArray[np.float64],
    counts: NDArray[np.int32],
    table: NDArray[np.float64],
) -> None:
    """A matrix is nearly empty, so its cells are found by going over the pairs a second time."""
    rows, columns = image.shape
    for index in range(len(displacements)):
        down, across = displacements[index, 0], displacements[index, 1]
        pairs = 0
        for y in range(rows - down):
            for x in range(columns - across):
                i, j = image[y, x], image[y + down, x + across]
                if i != _COVERED and j != _COVERED:
                    counts[i, j] += 1
                    pairs += 1
        for y in range(rows - down):
            for x in range(columns - across):
                i, j = image[y, x], image[y + down, x + across]
                if i != _COVERED and j != _COVERED:
                    count, counts[i, j] = counts[i, j], 0
                    share = count / pairs
                    table[index, 0] += share * share
                    table[index, 1] += share * (logs[pairs] - logs[count])
                    table[index, 2] += (i - j) ** 2 * (share * share if squared else share)
                    table[index, 3] += share / (1 + abs(i - j))
