"""Which pixels a pixel depends on: a causal square (thesis 3.2.1.1) or learned cliques (4.3.1)."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from collarette.core import analysis
from collarette.core.analysis.lattice import Offsets
from collarette.core.synthesis.bank import Bank

ANALYZED = 16
"""Strips whose interaction structures are pooled. More changes only the weakest cliques."""


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """Neighbours that the raster scan has passed, and those in the finished, coarser level."""

    causal: Offsets
    coarser: Offsets


def by_level(side: int, resolutions: int, cliques: NDArray[np.int64] | None) -> list[Neighbourhood]:
    """The neighbourhood at each resolution, finest first.

    `cliques`, from `learn_cliques`, take the place of the causal squares.
    """
    sides = _sides(side, resolutions)
    levels = []
    for level, own in enumerate(sides):
        causal = (_square(own) if cliques is None else cliques[level])[: own**2 // 2]
        coarser = _square(sides[level + 1] if level + 1 < resolutions else 0)
        levels.append(Neighbourhood(np.ascontiguousarray(causal), coarser))
    return levels


def learn_cliques(bank: Bank, side: int, resolutions: int) -> NDArray[np.int64]:
    """Each level's strongest cliques as causal offsets: as many as its square has, then zeros.

    They may lie twice as far away as the square's edge.
    """
    cliques = np.zeros((resolutions, side**2 // 2, 2), np.int64)
    details = list(bank.details[:ANALYZED])
    for level, own in enumerate(_sides(side, resolutions)):
        clear, count = bank.clear[:ANALYZED, :: 1 << level, :: 1 << level], own**2 // 2
        cliques[level, :count] = -analysis.strongest_offsets(
            np.stack(details), clear, own - 1, count
        )
        details = [cv2.pyrDown(detail) for detail in details]
    return cliques


def _sides(side: int, resolutions: int) -> list[int]:
    """The side halves with the resolution, so that 5 becomes 3 (3.2.2)."""
    return [max(side >> level | 1, 3) for level in range(resolutions)]


def _square(side: int) -> Offsets:
    """Every offset in a square, in raster order: the first half is causal."""
    return np.argwhere(np.ones((side, side))).copy() - side // 2
