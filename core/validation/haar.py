"""Haar wavelet features, compared by Manhattan distance (thesis 3.4.2)."""

import numpy as np
import pywt
from numpy.typing import NDArray

from collarette.core.compiled import kernel
from collarette.core.eye import Grey

TURNS = (0, -1, 1, -2, 2, -3, 3, -4, 4)
"""The rotations tried, in columns of a coarse strip: up to 11 degrees either way."""

_GAIN = 0.25  # fits the details of an enhanced strip into a byte, with few of them clipped


def features(coarse: Grey) -> Grey:
    """For n coarse strips of 16 x 128, the details at each turn: n x turns x 480.

    They are those of the fourth and fifth levels of the full strip. Finer levels hold mostly
    noise, and the approximation holds the lighting.
    """
    turned = []
    for turn in TURNS:
        rolled = np.roll(coarse, turn, axis=2).astype(np.float32)
        _, fifth, fourth, _ = pywt.wavedec2(rolled, "haar", level=3)
        details = np.hstack([band.reshape(len(coarse), -1) for band in (*fifth, *fourth)])
        turned.append(np.rint(128 + _GAIN * details).clip(0, 255).astype(np.uint8))
    return np.stack(turned, axis=1)


def distances(probes: Grey, gallery: Grey) -> NDArray[np.float32]:
    """The Manhattan distance for each feature, at the probe's best turn: probes x gallery."""
    sums = np.empty((len(probes), len(gallery)), np.int32)
    _manhattan(np.ascontiguousarray(probes), np.ascontiguousarray(gallery[:, 0]), sums)
    return sums.astype(np.float32) / np.float32(_GAIN * probes.shape[2])


@kernel
def _manhattan(probes: Grey, gallery: Grey, sums: NDArray[np.int32]) -> None:
    count, turns, length = probes.shape
    for i in range(count):
        for j in range(len(gallery)):
            least = 255 * length
            for turn in range(turns):
                total = np.int32(0)  # 32 bits throughout lets the compiler sum bytes in one step
                for k in range(length):
                    gap = np.int32(np.int32(probes[i, turn, k]) - np.int32(gallery[j, k]))
                    total = np.int32(total + abs(gap))
                least = min(least, int(total))
            sums[i, j] = least
