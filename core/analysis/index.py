"""Finding a user among many (thesis 4.2).

The structure needs no search over rotations, so it ranks every user in a few milliseconds. The
users' own matchers decide on that short list. If none matches, a full scan compares the probe with
a coarse copy of every template at every rotation, and the matchers decide on whoever comes near,
by that scan or by structure: the two fail on different images.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from collarette.core.analysis import matcher
from collarette.core.analysis.details import COLUMNS, ROWS, Detail
from collarette.core.analysis.elastic import TURNS, Pattern
from collarette.core.analysis.structure import FAMILIES, strengths_of
from collarette.core.compiled import kernel
from collarette.core.eye import Plane
from collarette.core.matching.popcounts import popcount

Words = NDArray[np.uint64]
Templates = Callable[[Sequence[int]], Iterable[tuple[int, Pattern]]]
"""Fetches the templates of those of the given users who still exist."""

SHORT_LIST = 32
NEAR = 256  # users taken from each ranking before the answer is nobody, at 0.3 ms each

_TRUSTED = 0.6  # the strongest share of a sketch's signs: the rest flip too easily to count
_STRUCTURE_WORDS = 2 * -(-len(FAMILIES) // 64)
_SKETCH_WORDS = _STRUCTURE_WORDS + 2 * (ROWS // 2) * (COLUMNS // 2) // 64
_BLOCK = 4096  # users: the index grows by blocks, so that it is never held twice
_VACANT = -1


@dataclass(frozen=True)
class Search:
    """The users who match, as (user, distance), best first, and whether the full scan ran."""

    matches: list[tuple[int, float]]
    full_scan: bool


def sketch(strengths: Plane, template: Pattern) -> bytes:
    """All that the index holds of a user: about a kilobyte of signs."""
    return _signs(strengths).tobytes() + _coarse(template.values, [0]).tobytes()


class Index:
    """The sketches of numbered users. One thread at a time may use it."""

    def __init__(self) -> None:
        self._slots: dict[int, int] = {}
        self._vacant: list[int] = []
        self._users = np.empty(0, np.int64)
        self._blocks: list[Words] = []

    def __len__(self) -> int:
        return len(self._slots)

    def put(self, user: int, sketch: bytes) -> None:
        """Add a user, or replace their sketch."""
        if user not in self._slots:
            if not self._vacant:
                self._vacant += reversed(range(len(self._users), len(self._users) + _BLOCK))
                self._users = np.append(self._users, np.full(_BLOCK, _VACANT))
                self._blocks.append(np.zeros((_BLOCK, _SKETCH_WORDS), np.uint64))
            self._slots[user] = self._vacant.pop()
        self._fill(self._slots[user], user, np.frombuffer(sketch, "<u8"))

    def keep_only(self, users: Iterable[int]) -> None:
        """Overwrite the sketches of everyone else."""
        for user in self._slots.keys() - users:
            self._vacant.append(self._slots.pop(user))
            self._fill(self._vacant[-1], _VACANT, 0)

    def by_structure(self, probe: Detail) -> tuple[NDArray[np.int64], Plane]:
        """Every user, and how well their structure agrees with the probe's."""
        return self._agreements(_signs(strengths_of([probe]))[None], 0)

    def by_scan(self, probe: Detail) -> tuple[NDArray[np.int64], Plane]:
        """Every user, and how well their coarse template agrees at the best rotation."""
        return self._agreements(_coarse(probe.values, TURNS.tolist()), _STRUCTURE_WORDS)

    def search(self, probe: Detail, threshold: float, templates: Templates) -> Search:
        """The users whose matcher puts the probe within `threshold`."""
        pattern = Pattern(probe.values)

        def matches(users: Sequence[int]) -> list[tuple[int, float]]:
            tried = [(user, matcher.distance(own, pattern)) for user, own in templates(users)]
            return sorted((pair for pair in tried if pair[1] <= threshold), key=lambda p: p[::-1])

        by_structure = self.by_structure(probe)
        listed = _best(*by_structure, SHORT_LIST)
        if found := matches(listed):
            return Search(found, full_scan=False)
        near = {*_best(*self.by_scan(probe), NEAR), *_best(*by_structure, NEAR)}
        return Search(matches(sorted(near.difference(listed))), full_scan=True)

    def _fill(self, slot: int, user: int, words: Words | int) -> None:
        self._users[slot] = user
        self._blocks[slot // _BLOCK][slot % _BLOCK] = words

    def _agreements(self, variants: Words, first_word: int) -> tuple[NDArray[np.int64], Plane]:
        scores = np.zeros(len(self._users), np.float32)
        used = len(self._slots) and int(np.flatnonzero(self._users != _VACANT)[-1]) + 1
        for start, block in zip(range(0, used, _BLOCK), self._blocks, strict=False):
            _agree(variants, block[: used - start], first_word, scores[start:])
        return self._users[self._users != _VACANT], scores[self._users != _VACANT]


def _best(users: NDArray[np.int64], scores: Plane, count: int) -> list[int]:
    return (
        users if len(users) <= count else users[np.argpartition(-scores, count)[:count]]
    ).tolist()


def _coarse(values: Plane, turns: Sequence[int]) -> Words:
    """The signs of the pattern at half its size, for each rotation."""
    rows = values[::2] + values[1::2]
    turned = rows.T.take(np.add.outer(turns, np.arange(0, COLUMNS, 2)), axis=0, mode="wrap")
    return _signs(turned.reshape(len(turns), -1))


def _signs(values: Plane) -> Words:
    """Along the last axis: the words of the signs, then the words of which signs to trust."""
    sizes = np.abs(values)
    trusted = sizes > np.quantile(sizes, 1 - _TRUSTED, axis=-1, keepdims=True)
    spare = [(0, 0)] * (values.ndim - 1) + [(0, -values.shape[-1] % 64)]
    bits = np.concatenate([np.pad(values > 0, spare), np.pad(trusted, spare)], axis=-1)
    return np.packbits(bits, axis=-1).view("<u8")


@kernel
def _agree(variants: Words, sketches: Words, first_word: int, scores: Plane) -> None:
    """The lead of agreeing signs over differing ones, in sds, at the best of the variants."""
    words = variants.shape[1] // 2
    for user in range(len(sketches)):
        signs, trusted = sketches[user, first_word:], sketches[user, first_word + words :]
        best = np.float32(-np.inf)
        for variant in range(len(variants)):
            our_signs, our_trusted = variants[variant], variants[variant, words:]
            compared = differing = np.uint64(0)
            for word in range(words):
                both = trusted[word] & our_trusted[word]
                compared += popcount(both)
                differing += popcount((signs[word] ^ our_signs[word]) & both)
            lead = np.float32(np.int64(compared) - 2 * np.int64(differing))
            best = max(best, lead / np.sqrt(np.float32(np.int64(compared) + 1)))
        scores[user] = best
