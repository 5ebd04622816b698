"""Scores as text files that pyeer and bob.measure read."""

import numpy as np

from collarette.core.validation.tally import Counts, Distributions

LINES = 1_000_000
"""Most scores of one kind in a file. Past it, evenly spaced ranks stand for the whole."""


def render(scores: Distributions) -> dict[str, bytes]:
    """The files by name: distances for pyeer, and labelled similarities for bob.measure."""

    def lines(counts: Counts, pattern: str, sign: int = 1) -> bytes:
        rows = zip((sign * scores.distances).tolist(), _thinned(counts), strict=True)
        return "".join(pattern.format(score) * times for score, times in rows).encode()

    return {
        "genuine.txt": lines(scores.genuine, "{:g}\n"),
        "impostor.txt": lines(scores.impostor, "{:g}\n"),
        "bob.txt": lines(scores.genuine, "1 {:g}\n", -1) + lines(scores.impostor, "-1 {:g}\n", -1),
    }


def _thinned(counts: Counts) -> list[int]:
    """Counts that add up to LINES or fewer, with each cumulative share kept to half a line."""
    ranks = np.rint(counts.cumsum() * (LINES / max(counts.sum(), LINES)))
    return np.diff(ranks, prepend=0).astype(np.int64).tolist()
