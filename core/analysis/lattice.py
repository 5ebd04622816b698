"""The lattice that is analyzed, and its families of pairwise cliques (thesis 2.4, equation 2.7)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from collarette.core.errors import InputError
from collarette.core.eye import Grey
from collarette.core.planes import resized

Offsets = NDArray[np.int64]
"""n x 2: rows down and columns across. An offset and its opposite are one family."""

ROWS, COLUMNS = 25, 360
TEXTURE_REACH = 47  # gives a texture 4,512 families, about as many as a strip has
TEXTURE_SIDE = 1024  # a larger texture is cut to its centre, which bounds the time
_SMALLEST_SIDE = 8


@dataclass(frozen=True, eq=False)
class Lattice:
    """Whole numbers below `levels`. Only pairs of `clear` cells count.

    On a `torus`, a pair that leaves one edge comes back at the other.
    """

    values: Grey
    clear: NDArray[np.bool_]
    levels: int = 256
    torus: bool = True

    def families(self, reach: int = TEXTURE_REACH) -> Offsets:
        """Every family of a torus, or those of a plain texture within `reach` and half its size."""
        rows, columns = self.values.shape
        if not self.torus:
            return window(min(reach, rows // 2), min(reach, columns // 2))
        offsets = window(rows // 2, columns // 2)
        down, across = offsets.T
        # Half-way round, an offset meets its own opposite.
        repeats = (2 * across == -columns) | ((2 * down == rows) & (across < 0))
        return offsets[~repeats]

    def quantized(self, levels: int) -> "Lattice":
        """The lattice with fewer grey levels, of equal width."""
        values = self.values.astype(np.int32) * levels // self.levels
        return Lattice(values.astype(np.uint8), self.clear, levels, self.torus)

    def equalized(self, levels: int) -> "Lattice":
        """The lattice with fewer grey levels, each as common as ties allow."""
        counts = np.bincount(self.values[self.clear], minlength=self.levels)
        ranks = (np.cumsum(counts) - counts / 2) / max(counts.sum(), 1)
        table = np.minimum(ranks * levels, levels - 1).astype(np.uint8)
        return Lattice(table[self.values], self.clear, levels, self.torus)


def window(rows: int, columns: int) -> Offsets:
    """The families within `rows` and `columns`, in the thesis's order: (0, 1), (0, 2) and so on."""
    down, across = np.mgrid[: rows + 1, -columns : columns + 1].reshape(2, -1)
    return np.column_stack([down, across])[columns + 1 :]


def of_strip(pixels: Grey, clear: NDArray[np.bool_]) -> Lattice:
    """The 25x360 part of a strip that the thesis analyzes (2.5.2), as a torus.

    That is the half at the pupil, which the lids seldom reach. A 25x360 strip is taken whole.
    """
    if pixels.shape == (ROWS, COLUMNS):
        return Lattice(pixels, clear)
    inner = slice((len(pixels) + 1) // 2)
    cover = resized(clear[inner].astype(np.float32), (ROWS, COLUMNS))
    return Lattice(resized(pixels[inner], (ROWS, COLUMNS)), cover > 0.99)


def of_texture(pixels: Grey) -> Lattice:
    """Any texture, with edges."""
    if min(pixels.shape) < _SMALLEST_SIDE:
        raise InputError(f"a texture needs at least {_SMALLEST_SIDE} pixels each way")
    top, left = (max(0, (side - TEXTURE_SIDE) // 2) for side in pixels.shape)
    values = np.ascontiguousarray(pixels[top : top + TEXTURE_SIDE, left : left + TEXTURE_SIDE])
    return Lattice(values, np.ones(values.shape, bool), torus=False)
