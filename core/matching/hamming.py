"""Masked Hamming distance, with a search over rotations."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from collarette.core.compiled import kernel
from collarette.core.eye import Floats
from collarette.core.matching.codes import COLUMNS, Code, Codes, Words

MAX_SHIFT = 16
"""Columns searched in each direction: 22.5 degrees."""

_TYPICAL_BITS = 5000
_SHIFTS = np.arange(-MAX_SHIFT, MAX_SHIFT + 1)
_EVEN_FIRST = np.argsort(np.arange(COLUMNS) % 2, kind="stable")
_ROTATIONS = (_EVEN_FIRST - _SHIFTS[:, None]) % COLUMNS
_BLOCK = 128  # gallery codes compared at a time, which then stay in the second-level cache


@dataclass(frozen=True)
class Comparison:
    """Two codes at their best rotation."""

    distance: float
    """`raw`, normalized for the number of bits compared."""
    raw: float
    """The share of compared bits that differ; 0.5 if there are none."""
    bits: int
    shift: int
    """Columns by which to roll the first code (`np.roll`) to align it with the second."""


def normalize(raw: Any, bits: Any) -> Any:
    """Daugman's rescaling, which draws a distance that rests on few bits towards 0.5."""
    return np.maximum(0.5 - (0.5 - raw) * np.sqrt(bits / _TYPICAL_BITS), 0)


def compare(a: Code, b: Code) -> Comparison:
    """The distance between two codes, with what it rests on."""
    differing, bits, turn = _counts(
        Codes(a.bits[None], a.mask[None]), Codes(b.bits[None], b.mask[None])
    )[:, 0, 0].tolist()
    raw = differing / bits if bits else 0.5
    return Comparison(float(normalize(raw, bits)), raw, bits, int(_SHIFTS[turn]))


def distance(a: Code, b: Code) -> float:
    """Near 0.45 for different eyes, and lower for the same eye."""
    return compare(a, b).distance


def distances(probes: Codes, gallery: Codes) -> NDArray[np.float32]:
    """The distance of every probe (rows) to every gallery code (columns).

    Beyond its result it needs a few megabytes. It is fastest with the larger set as `gallery`.
    """
    matrix = np.empty((len(probes), len(gallery)), np.float32)
    for row in range(0, len(probes), 64):
        for column in range(0, len(gallery), 4096):
            differing, bits, _ = _counts(probes[row : row + 64], gallery[column : column + 4096])
            matrix[row : row + 64, column : column + 4096] = normalize(
                differing / np.maximum(bits, 1), bits
            )
    return matrix


def _counts(probes: Codes, gallery: Codes) -> NDArray[np.int32]:
    counts = np.empty((3, len(probes), len(gallery)), np.int32)
    turned = (
        words.take(_ROTATIONS, axis=1).view(np.uint64) for words in (probes.bits, probes.mask)
    )
    fixed = (
        words.take(_EVEN_FIRST, axis=1).view(np.uint64) for words in (gallery.bits, gallery.mask)
    )
    _search(*turned, *fixed, counts)
    return counts


@intrinsic  # type: ignore[untyped-decorator]
def _popcount(_: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@kernel
def _search(bits: Any, masks: Any, other_bits: Any, other_masks: Any, counts: Any) -> None:
    probes, turns, words = bits.shape
    for i in range(probes):
        for j in range(len(other_bits)):
            best, centre = -np.inf, 0
            for stage in range(2):
                first, last = (
                    (0, turns) if stage == 0 else (max(centre - 1, 0), min(centre + 2, turns))
                )
                best = -np.inf
                for turn in range(first, last, 2 - stage):
                    differing = compared = np.uint64(0)
                    for w in range(words // (2 - stage)):
                        both = masks[i, turn, w] & other_masks[j, w]
                        compared += _popcount(both)
                        differing += _popcount((bits[i, turn, w] ^ other_bits[j, w]) & both)
                    lead = np.int64(compared) - 2 * np.int64(differing)
                    merit = lead * abs(lead) / (np.int64(compared) + 1e-9)
                    if merit > best:
                        best, centre = merit, turn
                        counts[0, i, j], counts[1, i, j], counts[2, i, j] = (
                            differing,
                            compared,
                            turn,
                        )
