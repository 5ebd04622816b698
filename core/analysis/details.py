"""What is particular to an iris in a strip: its detail, without lighting or contrast."""

from dataclasses import dataclass

import numpy as np

from collarette.core.errors import InputError
from collarette.core.eye import CLEAR, Plane, Strip
from collarette.core.periodic import blur
from collarette.core.planes import resized

ROWS, COLUMNS = 32, 256

# Sigmas, in cells.
_COARSEST = 3.0  # across only, as rings are alike in all eyes; more admits shadows
_FINEST = (0.7, 0.8)  # less admits noise
_CONTRAST = (2.7, 8.0)  # less lets faint patches count as much as rich ones
_FLAT = 0.2  # grey levels: detail below this is rounding
_LEAST_ENERGY = 100.0  # about 3% of a strip's cells, seen clearly


@dataclass(frozen=True, eq=False)
class Detail:
    """ROWS x COLUMNS. `values` run from -1 (dark) to 1, scaled by `seen`, which is 0 if covered."""

    values: Plane
    seen: Plane


def detail_of(strip: Strip) -> Detail:
    """The band-passed strip at even contrast. Raises InputError if too little texture shows."""
    clear = (strip.mask == CLEAR).astype(np.float32)
    cover, total = (resized(layer, (ROWS, COLUMNS)) for layer in (clear, strip.pixels * clear))
    local = blur(total, 0, _COARSEST) / (blur(cover, 0, _COARSEST) + 1e-6)
    band = blur(total - cover * local, *_FINEST)
    contrast = blur(band**2, *_CONTRAST) / (blur(cover, *_CONTRAST) + 1e-3)
    seen = np.clip(2 * cover - 1, 0, 1)
    values = np.tanh(band / np.sqrt(contrast + _FLAT**2)) * seen
    if np.vdot(values, values) < _LEAST_ENERGY:
        raise InputError("too little of the iris's texture can be seen")
    return Detail(values, seen)
