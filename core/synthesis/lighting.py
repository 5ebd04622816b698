"""Taking the lamp and the lids' shadows out of a strip, so that only the tissue is left."""

import numpy as np

from collarette.core.eye import CLEAR, Grey, Plane
from collarette.core.periodic import blur, enlarge
from collarette.core.planes import resized

GRID = (8, 64)
"""Rows and columns at which the light is estimated."""
REACH = (2.0, 2.5)
"""Gaussian sigma of the light in cells of that grid: a quarter of the depth, and 14 degrees.

Less follows a lid's shadow more closely, but starts to erase large crypts.
"""


def flatten(pixels: Grey, mask: Grey) -> Plane:
    """A strip's brightness relative to its mean, with the changes of light round the iris removed.

    The radial profile stays. Cells that are not CLEAR take their row's mean, and a strip with no
    clear cell gives ones.
    """
    clear = (mask == CLEAR).astype(np.float32)
    seen = np.flatnonzero(clear.any(axis=1))
    if not len(seen):
        return np.ones(pixels.shape, np.float32)
    values = np.maximum(pixels, 1) * clear
    means = values[seen].sum(axis=1) / clear[seen].sum(axis=1)
    profile = np.interp(np.arange(len(pixels)), seen, means).astype(np.float32)[:, None]
    light = (_spread(values / profile) + 1e-4) / (_spread(clear) + 1e-4)
    flat = np.where(clear > 0, values / np.exp(enlarge(np.log(light), pixels.shape)), profile)
    return flat / flat.mean()


def _spread(values: Plane) -> Plane:
    return blur(resized(values, GRID), *REACH)
