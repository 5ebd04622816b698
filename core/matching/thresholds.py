"""From a false match rate to a distance, and back."""

from statistics import NormalDist

from collarette.core.errors import InputError

_SPREAD = 0.024
_TRIALS = 20


def threshold(false_match_rate: float) -> float:
    """The distance under which two different eyes fall with at most the given chance."""
    if not 0 < false_match_rate < 1:
        raise InputError("a false match rate must lie between 0 and 1")
    return max(NormalDist(0.5, _SPREAD).inv_cdf(false_match_rate / _TRIALS), 0.0)


def false_match_rate(distance: float) -> float:
    """The chance that two different eyes come at least this close."""
    return min(_TRIALS * NormalDist(0.5, _SPREAD).cdf(distance), 1.0)
