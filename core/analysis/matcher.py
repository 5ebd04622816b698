"""A matcher tuned to one user (thesis 4.1), and the thresholds that go with it."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from collarette.core.analysis.details import Detail
from collarette.core.analysis.elastic import Pattern, fit
from collarette.core.periodic import blur

_NOISE = 1.0  # an image's noise against its signal: more favours cells that many images saw
_PATCH = (1.5, 3.0)  # sigmas, in cells, over which the images' agreement is judged
_SCORE_RANGE = 100  # the score of two identical, sharp and whole strips is below half of this
# A stranger's score is the best of many alignments, and its tail is that of the best of _TRIES
# normal draws. On real sets, about half the stated share passes, or less. Wider is safer, and
# refuses more users.
_STRANGERS = NormalDist(1.0, 0.95)
_TRIES = 2000
_ENROLMENT_RATE = 1e-5  # the chance that another eye joins a user
_SEEDS = 8  # images tried as the first of a new user


def template_of(details: Sequence[Detail]) -> Pattern:
    """The images of one eye aligned and summed. A cell counts as far as they agree around it."""
    total, seen, energy = np.zeros((3, *details[0].values.shape), np.float32)
    for detail in details:
        layers = [detail.values, detail.seen]
        if total.any():
            alignment = fit(Pattern(total.copy()), Pattern(detail.values))
            layers = [alignment.align(layer) for layer in layers]
        total += layers[0]
        seen += layers[1]
        energy += layers[0] ** 2
    stability = blur(total**2, *_PATCH) / (blur(energy * np.maximum(seen, 1), *_PATCH) + 1e-3)
    return Pattern(total / (seen + _NOISE) * np.sqrt(stability))


def distance(template: Pattern, probe: Pattern) -> float:
    """About 0.47 for a stranger, and lower for the user."""
    return _as_distance(fit(template, probe).score)


def threshold(false_match_rate: float) -> float:
    """The distance that a stranger reaches with at most this chance, in one comparison."""
    tail = _STRANGERS.inv_cdf(false_match_rate / _TRIES)
    return _as_distance(2 * _STRANGERS.mean - tail)


def same_eye(enrolled: Sequence[Detail], offered: Sequence[Detail]) -> list[int]:
    """The numbers of the offered images that show the enrolled eye, in the order of joining.

    For a new user that is the largest group that agrees, or the earliest of equal groups.
    """
    if enrolled:
        return _joining(enrolled, offered, [])
    best: list[int] = []
    for seed in range(min(len(offered), _SEEDS)):
        if seed not in best and 2 * len(best) < len(offered):
            best = max(best, _joining([], offered, [seed]), key=len)
    return best


def _joining(enrolled: Sequence[Detail], offered: Sequence[Detail], joined: list[int]) -> list[int]:
    """An image that is too far at first is tried again once others have joined."""
    while waiting := [number for number in range(len(offered)) if number not in joined]:
        template = template_of([*enrolled, *(offered[number] for number in joined)])
        near = [
            number
            for number in waiting
            if distance(template, Pattern(offered[number].values)) <= threshold(_ENROLMENT_RATE)
        ]
        if not near:
            break
        joined = joined + near
    return joined


def _as_distance(score: float) -> float:
    return max(0.5 - score / _SCORE_RANGE, 0.0)
