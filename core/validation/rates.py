"""Error rates of a matcher, from its genuine and impostor distances.

Scores are distances: a pair matches when its score is at or under the threshold. Give a pair that
could not be compared an infinite score to count it as a rejection. Rates are fractions.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from collarette.core.errors import InputError

Vector = NDArray[np.float64]

_LEAST_SD = 1e-6  # keeps the figures of identical scores finite, and so fit for JSON


@dataclass(frozen=True, eq=False)
class Curve:
    """The false match and false non-match rates at each threshold, in rising order."""

    thresholds: Vector
    fmr: Vector
    fnmr: Vector

    @classmethod
    def of(cls, genuine: ArrayLike, impostor: ArrayLike) -> Self:
        """The curve through every distinct score."""
        same, different = np.sort(genuine, axis=None), np.sort(impostor, axis=None)
        if not (same.size and different.size):
            raise InputError("error rates need both genuine and impostor scores")
        levels = np.union1d(same, different)
        counts = (np.diff(s.searchsorted(levels, "right"), prepend=0) for s in (same, different))
        return cls.of_counts(levels, *counts)

    @classmethod
    def of_counts(cls, levels: ArrayLike, genuine: ArrayLike, impostor: ArrayLike) -> Self:
        """The curve of two histograms, which count the scores equal to each of `levels`."""
        same, different = np.cumsum(genuine), np.cumsum(impostor)
        seen = np.add(genuine, impostor) > 0
        fmr, fnmr = different / different[-1], (same[-1] - same) / same[-1]
        return cls(np.asarray(levels, np.float64)[seen], fmr[seen], fnmr[seen])

    def equal_error(self) -> tuple[float, float]:
        """The equal error rate and its threshold, as FVC2000 and pyeer define them.

        Of the two thresholds either side of the crossing, it takes the one with less error.
        """
        fmr, fnmr = np.append(0, self.fmr), np.append(1, self.fnmr)  # first, nothing matches
        below = int(np.flatnonzero(fmr <= fnmr)[-1])
        above = below if fmr[below] == fnmr[below] else below + 1
        best = above if fmr[above] + fnmr[above] <= fmr[below] + fnmr[below] else below
        return float(fmr[best] + fnmr[best]) / 2, float(self.thresholds[max(best - 1, 0)])

    def at_fmr(self, fmr: float) -> tuple[float, float | None]:
        """The least FNMR with an FMR within `fmr`, and its threshold if any pair passes."""
        count = int(self.fmr.searchsorted(fmr, "right"))
        if count == 0:
            return 1.0, None
        return float(self.fnmr[count - 1]), float(self.thresholds[count - 1])


def eer(genuine: ArrayLike, impostor: ArrayLike) -> float:
    """The equal error rate."""
    return Curve.of(genuine, impostor).equal_error()[0]


def fnmr_at(genuine: ArrayLike, impostor: ArrayLike, fmr: float) -> float:
    """The false non-match rate at the loosest threshold whose false match rate is within `fmr`."""
    return Curve.of(genuine, impostor).at_fmr(fmr)[0]


def d_prime(genuine: ArrayLike, impostor: ArrayLike) -> float:
    """Daugman's decidability: the gap between the means, in pooled sds. Finite scores only."""
    return separation(*_moments(genuine), *_moments(impostor))


def degrees_of_freedom(impostor: ArrayLike) -> float:
    """How many coin tosses have the mean and spread of these Hamming distances (Daugman)."""
    mean, sd = _moments(impostor)
    return mean * (1 - mean) / max(sd, _LEAST_SD) ** 2


def separation(mean: float, sd: float, other_mean: float, other_sd: float) -> float:
    """`d_prime` from the two distributions' moments."""
    pooled = max(float(np.hypot(sd, other_sd) / np.sqrt(2)), _LEAST_SD)
    return abs(other_mean - mean) / pooled


def _moments(scores: ArrayLike) -> tuple[float, float]:
    values = np.asarray(scores, np.float64)
    values = values[np.isfinite(values)]
    return float(values.mean()), float(values.std())
