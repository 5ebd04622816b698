"""Scores kept as histograms, so that any number of pairs takes the same memory.

There is a histogram for the genuine pairs of each group of identities and one for the impostor
pairs of each two groups. That is enough to resample identities afterwards.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from collarette.core.validation.roster import GROUPS, Indices

Levels = NDArray[np.int32]
Counts = NDArray[np.float64]

LEVELS = 4096
"""A score is a whole number of its matcher's steps, under this."""

_LATER, _EARLIER = np.tril_indices(GROUPS)


@dataclass(frozen=True, eq=False)
class Tally:
    """The cells of the histograms that some pairs fell in, and how many fell in each."""

    cells: NDArray[np.int32]
    counts: NDArray[np.int32]

    @classmethod
    def of(cls, histograms: NDArray[np.int32], levels: Levels) -> Self:
        """Count scores, each in the histogram that `histogram` gave for its pair."""
        cells, counts = np.unique(histograms * LEVELS + levels, return_counts=True)
        return cls(cells, counts.astype(np.int32))


def histogram(first: Indices, second: Indices, genuine: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Which histogram counts a pair from these groups. `first` is never the later group."""
    impostor = (GROUPS + second * (second + 1) // 2).astype(np.int32) + first.astype(np.int32)
    return np.where(genuine, first.astype(np.int32), impostor)


@dataclass(frozen=True, eq=False)
class Scores:
    """All of one matcher's scores: a row a histogram, and a column for each of `distances`."""

    distances: NDArray[np.float64]
    genuine: Counts
    impostor: Counts

    @classmethod
    def gather(cls, tallies: Iterable[Tally], step: float) -> Self:
        """The sum of tallies whose levels are multiples of `step`."""
        total = np.zeros((GROUPS + len(_LATER), LEVELS))
        for tally in tallies:
            total.ravel()[tally.cells] += tally.counts
        levels = np.flatnonzero(total.any(axis=0))
        return cls(np.round(levels * step, 6), total[:GROUPS, levels], total[GROUPS:, levels])

    def pooled(self) -> "Distributions":
        """The two histograms of the whole set."""
        return Distributions(self.distances, self.genuine.sum(axis=0), self.impostor.sum(axis=0))

    def resampled(self, groups: int, count: int, rng: np.random.Generator) -> list["Distributions"]:
        """The histograms of `count` sets drawn from the first `groups` groups, with replacement."""
        drawn = np.zeros((count, GROUPS))
        drawn[:, :groups] = rng.multinomial(groups, np.full(groups, 1 / groups), count)
        together = drawn[:, _LATER] * np.where(_LATER == _EARLIER, 1, drawn[:, _EARLIER])
        both = zip(drawn @ self.genuine, together @ self.impostor, strict=True)
        return [Distributions(self.distances, *histograms) for histograms in both]


@dataclass(frozen=True, eq=False)
class Distributions:
    """How many genuine and impostor pairs lie at each of `distances`."""

    distances: NDArray[np.float64]
    genuine: Counts
    impostor: Counts

    @property
    def complete(self) -> bool:
        """Whether there are pairs of both kinds."""
        return bool(self.genuine.any() and self.impostor.any())
