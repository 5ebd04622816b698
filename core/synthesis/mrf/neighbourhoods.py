"""Which pixels a pixel depends on: a causal square (thesis 3.2.1.1) or learned cliques (4.3.1)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Offsets = NDArray[np.int64]
"""Rows down and columns across, one pair to a row."""


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """Neighbours that the raster scan has passed, and those in the finished, coarser level."""

    causal: Offsets
    coarser: Offsets


def by_level(side: int, resolutions: int, cliques: NDArray[np.int64] | None) -> list[Neighbourhood]:
    """The neighbourhood at each resolution, finest first.

    The side halves with the resolution, so 5 becomes 3 (3.2.2). `cliques` holds each level's
    causal offsets, strongest first, and as many of them as the square has take its place.
    """
    sides = [max(side >> level | 1, 3) for level in range(resolutions)]
    levels = []
    for level, own in enumerate(sides):
        causal = (_square(own) if cliques is None else cliques[level])[: own**2 // 2]
        coarser = _square(sides[level + 1] if level + 1 < resolutions else 0)
        levels.append(Neighbourhood(np.ascontiguousarray(causal), coarser))
    return levels


def _square(side: int) -> Offsets:
    """Every offset in a square, in raster order: the first half is causal."""
    return np.argwhere(np.ones((side, side))).copy() - side // 2
