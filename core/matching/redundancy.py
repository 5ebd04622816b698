"""How much a code's bits are worth.

Daugman rescales a distance by the number of bits compared. But the bits of a blurred iris come in
long runs, so they are fewer independent trials than their number, and two blurred strangers
agree by chance far more often than two sharp ones. Counting the runs shows by how much.
"""

import numpy as np

from collarette.core.compiled import kernel
from collarette.core.eye import Floats
from collarette.core.matching.codes import COLUMNS, Code, Codes
from collarette.core.matching.popcounts import popcount

_SHARP = 0.116  # the product of the two rates of change, for an ordinary sharp iris
_NEXT_RING = np.uint64(0x7FFF7FFF7FFF7FFF)  # the planes that have a ring outside them


def independence(codes: Code | Codes) -> Floats:
    """For each code, what a bit is worth against one of a sharp iris: near 1, less if blurred."""
    bits, masks = (
        np.ascontiguousarray(words, np.uint32).reshape(-1, COLUMNS).view(np.uint64)
        for words in (codes.bits, codes.mask)
    )
    products = np.empty(len(bits))
    _rates_of_change(bits, masks, products)
    return products / _SHARP


@kernel
def _rates_of_change(bits: np.ndarray, masks: np.ndarray, products: Floats) -> None:
    """The share of bits unlike the bit two columns on, times that unlike the next ring's."""
    one = np.uint64(1)
    for i in range(len(bits)):
        along = turns = across = crossings = np.uint64(0)
        for k in range(COLUMNS // 2):  # a word holds two columns
            after = (k + 1) % (COLUMNS // 2)
            word, mask = bits[i, k], masks[i, k]
            beside, outside = mask & masks[i, after], mask & (mask >> one) & _NEXT_RING
            along += popcount(beside)
            turns += popcount((word ^ bits[i, after]) & beside)
            across += popcount(outside)
            crossings += popcount((word ^ (word >> one)) & outside)
        products[i] = min(turns / (along + 1e-9), 0.5) * min(crossings / (across + 1e-9), 0.5)
