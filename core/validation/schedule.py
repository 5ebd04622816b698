"""How a set's work is cut into pieces of about a second, all fixed before any image is read."""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from collarette.core.validation import comparisons, matchers
from collarette.core.validation.roster import Roster, runs

IDENTITIES = 250_000
"""Most identities in a set. The duplicate search takes time with their square."""

_IMAGES = 1000  # compared within their labels in one piece, or on one side of a tile
_BANDS = 100  # most tiles along one side; past that the tiles grow


class Band(NamedTuple):
    """A run of whole blocks of images, and how many of them go on to meet other labels."""

    start: int
    stop: int
    kept: int
    blocks: int


@dataclass(frozen=True)
class Schedule:
    """`pieces` are compared within their labels. Each two `bands` make a tile of other pairs."""

    keep: int
    pieces: list[Band]
    bands: list[Band]


def divide(roster: Roster, all_pairs_up_to: int) -> Schedule:
    """The schedule of one set."""
    keep = roster.kept(all_pairs_up_to)
    edges = roster.blocks().tolist()
    blocks = [Band(a, b, min(b - a, keep), 1) for a, b in itertools.pairwise(edges)]
    pieces = _merged(blocks, np.diff(edges).tolist(), _IMAGES)
    kept = [piece.kept for piece in pieces]
    return Schedule(keep, pieces, _merged(pieces, kept, max(_IMAGES, sum(kept) // _BANDS)))


def duplicate_threshold(database: Schedule) -> float:
    """The distance that no two different eyes of a set this large should come within."""
    kept = sum(band.kept for band in database.bands)
    return _threshold(kept * (kept - 1) // 2)


def leak_threshold(database: Schedule, reference: Schedule) -> float:
    """The same for a set against a reference, whose eyes also meet turned and mirrored."""
    return _threshold(sum(leak_pairs(a, b) for a in database.bands for b in reference.bands))


def leak_pairs(database: Band, reference: Band) -> int:
    """The ordinary comparisons that the search of one band for another amounts to."""
    turned = comparisons.CIRCLE * (comparisons.QUARTERS * database.blocks) * (2 * reference.blocks)
    return database.kept * reference.kept + turned


def _threshold(pairs: int) -> float:
    return matchers.threshold(comparisons.FALSE_ALARM / max(pairs, 1))


def _merged(bands: list[Band], sizes: list[int], most: int) -> list[Band]:
    return [
        Band(
            bands[run[0]].start,
            bands[run[-1]].stop,
            sum(bands[at].kept for at in run),
            sum(bands[at].blocks for at in run),
        )
        for run in runs(sizes, most)
    ]
