"""Daugman's phase code: the signs of Gabor responses round the iris."""

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from collarette.core.eye import CLEAR, Floats, Strip
from collarette.core.matching.codes import COLUMNS, PLANES, Bits, Code, pack_bits
from collarette.core.periodic import log_gabor
from collarette.core.planes import gaussian, resized

_ROWS = 32  # of the grid to which a strip is first averaged
_RINGS = PLANES // 2

# The band is wide, so that a sharp image is coded by its fine texture and a soft one by its coarse.
_PEAK_CYCLES, _BANDWIDTH = 32, 1.2
_LIGHTING = 10.0  # columns of blur; shading broader than this is taken out
_OUTLIER = 2.0  # mean deviations at which grey is clipped, so that a missed lash spoils few bits
_FRAGILE = 0.15  # of the mean response; a weaker one flips by chance, and is masked
_LEAST_RESPONSE = 0.02  # grey levels; under this there is no texture, only rounding
_LEAST_CLEAR = 0.75  # share of a filter's centre that must be clear iris


_CYCLES = np.arange(COLUMNS // 2 + 1)
_GABOR = log_gabor(COLUMNS, _PEAK_CYCLES, _BANDWIDTH)
# Rings lie a little closer near the pupil, where texture is richest, and stop short of the limbus.
_DEPTHS = 0.95 * ((np.arange(_RINGS) + 0.5) / _RINGS) ** 1.15
_RING_WEIGHTS = gaussian(np.arange(_ROWS) + 0.5 - _ROWS * _DEPTHS[:, None], 0.7)
_RING_WEIGHTS[_RING_WEIGHTS < 1e-4] = 0  # denormal numbers would slow the product tenfold
_RING_WEIGHTS /= _RING_WEIGHTS.sum(axis=1, keepdims=True)


def _responses(strip: Strip) -> tuple[NDArray[np.complex64], Bits]:
    """The complex responses, PLANES / 2 rings x COLUMNS, and which of them lie on clear iris."""
    clear = (strip.mask == CLEAR).astype(np.float32)
    weight, total = (resized(plane, (_ROWS, COLUMNS)) for plane in (clear, strip.pixels * clear))
    lighting = _blur(total, _LIGHTING) / np.maximum(_blur(weight, _LIGHTING), 1e-3)
    texture = total - lighting * weight
    limit = _OUTLIER * np.abs(texture).sum() / (weight.sum() + 1)
    rings = _RING_WEIGHTS @ texture.clip(-limit, limit)
    waves = fft.ifft(fft.rfft(rings) * _GABOR, COLUMNS)
    return waves, _blur(_RING_WEIGHTS @ weight, 2.0) > _LEAST_CLEAR


def _quantize(waves: NDArray[np.complex64], clear: Bits) -> Code:
    """The code of some responses. Planes hold the real parts' signs, then the imaginary parts'."""
    parts, seen = np.vstack([waves.real, waves.imag]), np.vstack([clear, clear])
    sizes = np.abs(parts)
    least = max(_FRAGILE * sizes[seen].sum() / max(seen.sum(), 1), _LEAST_RESPONSE)
    return Code(pack_bits(parts > 0), pack_bits(seen & (sizes > least)))


def encode(strip: Strip) -> Code:
    """The iris code of a strip of any size."""
    return _quantize(*_responses(strip))


def _blur(rows: Floats, width: float) -> Floats:
    """Each row blurred round the iris by a Gaussian of `width` columns."""
    return fft.irfft(fft.rfft(rows) * gaussian(_CYCLES, COLUMNS / (2 * np.pi * width)).round(6))
