"""What a matcher's scores say: its error rates, each with an interval (thesis 3.4.2, Cui 3)."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from collarette.core.randomness import stream
from collarette.core.settings import Json
from collarette.core.validation import rates
from collarette.core.validation.tally import Counts, Distributions, Scores

FMRS = (1e-2, 1e-3, 1e-4, 1e-5, 1e-6)
"""The false match rates at which the false non-match rate is given."""
RESAMPLES = 400
"""Sets drawn for each 95% interval. More steadies its ends and costs time in proportion."""
RULE_OF_THREE = 3
"""No error in n trials puts a rate under 3/n with 95% confidence, and n can show no lower rate."""


def summarize(scores: Scores, groups: int, threshold: float | None = None) -> Json:
    """A matcher's figures. Those that the pairs cannot give are None, with a `reason`.

    `groups` is the number of resampling groups. The degrees of freedom are those of a chi
    distribution like the impostors': the independent features that a distance adds up.
    """
    whole = scores.pooled()
    genuine, impostor = (_describe(whole, counts) for counts in (whole.genuine, whole.impostor))
    drawn = scores.resampled(max(groups, 1), RESAMPLES, stream(0, "intervals"))
    summary: Json = {"genuine": genuine, "impostor": impostor, "reason": _why_not(whole)}
    summary |= dict.fromkeys(
        ("eer", "eer_interval", "eer_below", "eer_threshold", "d_prime", "d_prime_interval")
    )
    summary |= {"degrees_of_freedom": None, "fnmr_at_fmr": []}
    if impostor["sd"]:
        summary["degrees_of_freedom"] = (impostor["mean"] / impostor["sd"]) ** 2 / 2
    if threshold is not None:
        summary["at_threshold"] = _at_threshold(whole, drawn, threshold)
    if whole.complete:
        summary |= _error_rates(whole, [sample for sample in drawn if sample.complete])
    return summary


def curve(scores: Distributions) -> rates.Curve:
    """The error rates at every threshold."""
    return rates.Curve.of_counts(scores.distances, scores.genuine, scores.impostor)


def _why_not(scores: Distributions) -> str | None:
    if scores.complete:
        return None
    if scores.genuine.any():
        return "There is only one identity, so there are no impostor pairs."
    if scores.impostor.any():
        return "No identity has two images to compare, so there are no genuine pairs."
    return "There are no two labelled images to compare."


def _moments(scores: Distributions, counts: Counts) -> tuple[float, float]:
    mean = float(np.average(scores.distances, weights=counts))
    return mean, math.sqrt(np.average((scores.distances - mean) ** 2, weights=counts))


def _describe(scores: Distributions, counts: Counts) -> Json:
    if not counts.any():
        return {"pairs": 0} | dict.fromkeys(("mean", "sd", "min", "max"))
    mean, sd = _moments(scores, counts)
    least, most = scores.distances[counts > 0][[0, -1]].tolist()
    return {"pairs": int(counts.sum()), "mean": mean, "sd": sd, "min": least, "max": most}


def _d_prime(scores: Distributions) -> float:
    return rates.separation(*_moments(scores, scores.genuine), *_moments(scores, scores.impostor))


def _interval(value: float, drawn: Sequence[float]) -> list[float]:
    low, high = np.percentile([value, *drawn], [2.5, 97.5]).tolist()
    return [min(low, value), max(high, value)]


def _rate(value: float, drawn: Sequence[float], pairs: float) -> Json:
    """A rate with its interval. One in which no error was seen has no value, only a bound."""
    low, high = _interval(value, drawn)
    high = min(1.0, max(high, RULE_OF_THREE / pairs))
    return {"value": value or None, "low": low, "high": high}


def _error_rates(whole: Distributions, drawn: Sequence[Distributions]) -> Json:
    measured, curves = curve(whole), [curve(sample) for sample in drawn]
    genuine, impostor = float(whole.genuine.sum()), float(whole.impostor.sum())
    value, threshold = measured.equal_error()
    eer = _rate(value, [each.equal_error()[0] for each in curves], min(genuine, impostor))
    points = []
    for fmr in FMRS:
        supported = fmr * impostor >= RULE_OF_THREE
        reached = fmr if supported else RULE_OF_THREE / impostor
        fnmr, at = measured.at_fmr(reached)
        rate = _rate(fnmr, [each.at_fmr(reached)[0] for each in curves], genuine)
        if not supported:  # a stricter threshold than the pairs can place only rejects more
            rate, at = rate | {"value": None, "high": 1.0}, None
        points.append({"fmr": fmr, "supported": supported, "threshold": at, "fnmr": rate})
    return {
        "eer": value,
        "eer_interval": [eer["low"], eer["high"]],
        "eer_below": None if value else eer["high"],
        "eer_threshold": threshold,
        "d_prime": _d_prime(whole),
        "d_prime_interval": _interval(_d_prime(whole), [_d_prime(sample) for sample in drawn]),
        "fnmr_at_fmr": points,
    }


def _at_threshold(whole: Distributions, drawn: Sequence[Distributions], threshold: float) -> Json:
    matched = whole.distances <= threshold

    def errors(pairs: Callable[[Distributions], Counts], wrong: np.ndarray) -> Json | None:
        total, count = int(pairs(whole).sum()), int(pairs(whole)[wrong].sum())
        if not total:
            return None
        shares = [each[wrong].sum() / each.sum() for each in map(pairs, drawn) if each.any()]
        return {"errors": count, "pairs": total} | _rate(count / total, shares, total)

    return {
        "threshold": threshold,
        "far": errors(lambda scores: scores.impostor, matched),
        "frr": errors(lambda scores: scores.genuine, ~matched),
    }
