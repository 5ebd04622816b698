"""Iris codes as packed bits."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.bool_]
Words = NDArray[np.uint32]

PLANES, COLUMNS = 32, 256
"""A code's unpacked shape. Columns go round the iris as a strip's do."""


@dataclass(frozen=True, eq=False)
class Code:
    """Phase bits, and a mask that is 1 for each bit to be trusted. A word holds one column."""

    bits: Words
    mask: Words


@dataclass(frozen=True, eq=False)
class Codes:
    """Many codes, one to a row. A number picks a `Code`; a slice or an array picks `Codes`."""

    bits: Words
    mask: Words

    def __len__(self) -> int:
        return len(self.bits)

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Code: ...
    @overload
    def __getitem__(self, index: slice | list[int] | NDArray[Any]) -> "Codes": ...
    def __getitem__(self, index: Any) -> "Code | Codes":
        kind = Code if isinstance(index, int | np.integer) else Codes
        return kind(self.bits[index], self.mask[index])


def stack(codes: Iterable[Code | Codes]) -> Codes:
    """One `Codes` of all the codes given, in order."""
    parts = [Codes(*np.empty((2, 0, COLUMNS), np.uint32)), *codes]
    return Codes(np.vstack([part.bits for part in parts]), np.vstack([part.mask for part in parts]))


def pack_bits(bits: Bits) -> Words:
    """The words of PLANES x COLUMNS bits."""
    return np.packbits(bits.T.ravel(), bitorder="little").view("<u4")
