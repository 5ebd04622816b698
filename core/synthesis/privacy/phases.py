"""The phase code that the privacy check compares: one at every angle, in a coarse and a fine band.

A recognizer's code has too few independent bits in 45 degrees to tell a copy from a chance
likeness. This one is band-passed along the radius too, so that its rows are nearly independent.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

from collarette.core.eye import Plane
from collarette.core.periodic import log_gabor
from collarette.core.planes import resized
from collarette.core.strip_size import STRIP_COLUMNS, STRIP_ROWS

ROWS = 16
"""Rows of the code, each with two bits."""
ANGLES = 256
"""Angles at which a word of the code can start, 1.4 degrees apart."""
WORDS = 32
"""Words that go once round the iris. Each holds two columns of the code, 5.6 degrees apart."""
WAVELENGTHS = (26.0, 12.0)
"""Of the two bands, in columns. The coarse one sees blurred copies and the fine one small ones."""
BANDWIDTH = 0.55
"""Sigma of a band in log frequency. Wider gives more independent bits."""
RADIAL_REACH = (2.0, 1.5)
"""Sigma, in rows of the code, of the radial mean that each band takes away."""
WEAK = 0.3
"""Responses below this share of their row's RMS flip at the least change, and are not compared."""
FLAT = 1e-4
"""Responses below this relative brightness are rounding in a flat area."""


def _radial() -> Plane:
    same = np.eye(ROWS, dtype=np.float32)
    return np.stack([same - ndimage.gaussian_filter1d(same, s, axis=0) for s in RADIAL_REACH])


_RADIAL = _radial()
_FILTERS = np.array([[log_gabor(ANGLES, STRIP_COLUMNS / each, BANDWIDTH)] for each in WAVELENGTHS])


def responses(values: Plane) -> Plane:
    """Bands x ANGLES x 2 ROWS filter responses of a strip of relative brightness, of any size."""
    rows = resized(values, (ROWS, STRIP_COLUMNS))
    spectra = fft.rfft(_RADIAL @ rows)[..., : ANGLES // 2 + 1] * _FILTERS
    waves = fft.ifft(spectra, ANGLES)
    return np.ascontiguousarray(waves.transpose(0, 2, 1)).view(np.float32)


def reliable(response: Plane, clear: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which responses of a source strip come from clear iris and are strong enough to compare."""
    assert clear.shape == (STRIP_ROWS, STRIP_COLUMNS)
    seen = np.repeat(resized(clear.astype(np.float32), (ROWS, ANGLES)).T > 0.7, 2, axis=1)
    power = (response**2 * seen).sum(axis=1, keepdims=True) / np.maximum(seen.sum(axis=0), 1)
    return seen & (np.abs(response) > np.maximum(WEAK * np.sqrt(power), FLAT))


def words(bits: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """Bands x ANGLES words: the one that starts at each angle."""
    columns = np.packbits(bits, axis=-1)
    following = np.roll(columns, -ANGLES // WORDS // 2, axis=1)
    return np.concatenate([columns, following], axis=-1).view(np.uint64)[..., 0]
