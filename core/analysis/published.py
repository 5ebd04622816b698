"""The interaction structure as published: families ranked by their histogram's peak (2.5.2)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from collarette.core.analysis.differences import Histograms, histograms, shares
from collarette.core.analysis.lattice import Lattice, Offsets


@dataclass(frozen=True, eq=False)
class Ranking:
    """Every family's histogram and its peak, as a share of the family's pairs.

    `kept` numbers the strongest families, strongest first.
    """

    offsets: Offsets
    counts: Histograms
    peaks: NDArray[np.float64]
    kept: NDArray[np.int64]


def rank(lattice: Lattice, keep: float = 0.1) -> Ranking:
    """Rank all families and keep the top share: 450 of a strip's 4,500. Near ones win ties."""
    offsets = lattice.families()
    counts = histograms(lattice, offsets)
    peaks = shares(counts).max(axis=1)
    order = np.lexsort((np.hypot(*offsets.T), -peaks))
    return Ranking(offsets, counts, peaks, order[: math.ceil(round(keep * len(order), 6))])
