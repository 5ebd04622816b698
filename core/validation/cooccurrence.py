"""Grey-level co-occurrence features (thesis 3.4.1, equations 3.6 and 3.7)."""

import numpy as np
from numpy.typing import NDArray

from collarette.core.compiled import kernel
from collarette.core.eye import Grey
from collarette.core.validation.settings import Contrast

SHAPE = (20, 360)
"""Rows and columns of the images that the thesis measures."""
DISPLACEMENTS = np.array([(down, across) for down in (0, 5, 10) for across in range(0, 181, 5)])
"""The 111 displacements, as rows and columns."""


def features(image: Grey, contrast: Contrast = "standard") -> NDArray[np.float64]:
    """Energy, entropy (nats), contrast and homogeneity at each displacement: 111 x 4.

    Each matrix has 256 grey levels and is scaled to sum to one.
    """
    table = np.zeros((len(DISPLACEMENTS), 4))
    logs = np.log(np.maximum(np.arange(image.size + 1), 1))
    counts = np.zeros(256 * 256, np.int32)
    _measure(np.array(image), DISPLACEMENTS, contrast == "printed", logs, counts, table)
    return table


@kernel
def _measure(
    image: Grey,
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
        pairs = (rows - down) * (columns - across)
        for y in range(rows - down):
            for x in range(columns - across):
                counts[256 * np.int64(image[y, x]) + image[y + down, x + across]] += 1
        energy = entropy = contrast = homogeneity = 0.0
        for y in range(rows - down):
            for x in range(columns - across):
                i, j = np.int64(image[y, x]), np.int64(image[y + down, x + across])
                count = counts[256 * i + j]
                counts[256 * i + j] = 0
                share = count / pairs
                energy += share * share
                entropy += share * (logs[pairs] - logs[count])
                contrast += (i - j) ** 2 * (share * share if squared else share)
                homogeneity += share / (1 + abs(i - j))
        table[index, 0], table[index, 1] = energy, entropy
        table[index, 2], table[index, 3] = contrast, homogeneity
