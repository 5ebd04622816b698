"""Masked Hamming distance, with a search over rotations.

Neighbouring columns of a code are much alike. So the search first tries every second rotation on
every second column, and then the best rotation and its two neighbours on all of them.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from collarette.core.compiled import kernel
from collarette.core.errors import InputError
from collarette.core.matching.codes import COLUMNS, Code, Codes, Words
from collarette.core.matching.popcounts import RUN, count_run
from collarette.core.matching.redundancy import independence

DEGREES = 22.5
"""The rotation searched in each direction, unless another is asked for."""

_TYPICAL_BITS = 4000  # compared between two ordinary eyes; a distance on so many is not rescaled
_PROBES, _GALLERY = 128, 256  # codes compared at a time, few enough to stay in the caches

# A gallery code is laid out as a run of its even columns and a run of its odd ones. A probe has
# each of those twice over, so that any rotation of it is a run too.
_WORD = 4  # bytes


@dataclass(frozen=True)
class Comparison:
    """Two codes at their best rotation."""

    distance: float
    """`raw`, normalized for the number of bits compared and for their independence."""
    raw: float
    """The share of compared bits that differ; 0.5 if there are none."""
    bits: int
    shift: int
    """Columns by which to roll the first code (`np.roll`) to align it with the second."""


def normalize(raw: Any, bits: Any) -> Any:
    """Daugman's rescaling, which draws a distance that rests on few bits towards 0.5.

    `bits` is their number times the geometric mean of the two codes' `independence`.
    """
    return np.clip(0.5 - (0.5 - raw) * np.sqrt(bits / _TYPICAL_BITS), 0, 1)


def reach(degrees: float) -> int:
    """The columns searched in each direction to cover a rotation of `degrees`."""
    if not 0 <= degrees <= 180:
        raise InputError("the rotation searched must be from 0 to 180 degrees")
    return 2 * math.ceil(degrees / 720 * COLUMNS)


def compare(a: Code, b: Code, degrees: float = DEGREES) -> Comparison:
    """The distance between two codes, with what it rests on."""
    counts = _counts(_lay_out(a, 2), _lay_out(b, 1), reach(degrees))
    differing, bits, shift = counts[:, 0, 0].tolist()
    raw = differing / bits if bits else 0.5
    worth = math.sqrt(independence(a)[0] * independence(b)[0])
    return Comparison(float(normalize(raw, bits * worth)), raw, bits, shift)


def distance(a: Code, b: Code, degrees: float = DEGREES) -> float:
    """Near 0.465 for different eyes, and lower for the same eye."""
    return compare(a, b, degrees).distance


def distances(probes: Codes, gallery: Codes, degrees: float = DEGREES) -> NDArray[np.float32]:
    """The distance of every probe (rows) to every gallery code (columns).

    Beyond its result it needs a few megabytes, whatever the number of codes.
    """
    columns = reach(degrees)
    matrix = np.empty((len(probes), len(gallery)), np.float32)
    ours, theirs = (np.sqrt(independence(codes)) for codes in (probes, gallery))
    for top in range(0, len(probes), _PROBES):
        rows = slice(top, top + _PROBES)
        laid_out = _lay_out(probes[rows], 2)
        for left in range(0, len(gallery), _GALLERY):
            block = slice(left, left + _GALLERY)
            differing, bits, _ = _counts(laid_out, _lay_out(gallery[block], 1), columns)
            worth = np.outer(ours[rows], theirs[block])
            matrix[rows, block] = normalize(differing / np.maximum(bits, 1), bits * worth)
    return matrix


def _lay_out(codes: Code | Codes, copies: int) -> Words:
    """Codes x (bits, mask) x (even, odd) x copies x columns."""
    runs = np.empty((codes.bits.size // COLUMNS, 2, 2, copies, COLUMNS // 2), np.uint32)
    for part, words in enumerate((codes.bits, codes.mask)):
        runs[:, part] = words.reshape(len(runs), 1, COLUMNS // 2, 2).transpose(0, 3, 1, 2)
    return runs


def _counts(probes: Words, gallery: Words, columns: int) -> Any:
    """Bits that differ, bits compared and the shift: 3 x probes x gallery."""
    counts = np.empty((3, len(probes), len(gallery)), np.int32)
    _search(probes, gallery, columns, counts)
    return counts


@kernel
def _search(probes: Words, gallery: Words, columns: int, counts: Any) -> None:
    for i in range(len(probes)):
        for j in range(len(gallery)):
            probe = np.intp(probes.ctypes.data) + i * probes.strides[0]
            other = np.intp(gallery.ctypes.data) + j * gallery.strides[0]
            first, last = -columns, columns
            for halves in range(1, 3):
                best, chosen = -np.inf, 0
                for shift in range(first, last + 1, 3 - halves):
                    differing = compared = 0
                    for half in range(halves):
                        column = (half - shift) % COLUMNS
                        ours = probe + column % 2 * 2 * RUN + column // 2 * _WORD
                        theirs = other + half * RUN
                        apart, both = count_run(ours, ours + 4 * RUN, theirs, theirs + 2 * RUN)
                        differing += apart
                        compared += both
                    lead = compared - 2 * differing
                    # This ranks as `normalize` does, and gives a tie to the smaller rotation.
                    merit = lead * abs(lead) / (compared + 1e-9) - 1e-9 * abs(shift)
                    if merit > best:
                        best, chosen = merit, shift
                        counts[0, i, j], counts[1, i, j] = differing, compared
                first, last = max(chosen - 1, -columns), min(chosen + 1, columns)
            counts[2, i, j] = chosen
