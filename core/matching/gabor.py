"""Daugman's phase code: the signs of Gabor responses round the iris."""

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import fft

from collarette.core.eye import CLEAR, Strip
from collarette.core.matching.codes import COLUMNS, PLANES, Bits, Code, pack_bits

_RINGS = PLANES // 2
_CYCLES = np.arange(COLUMNS)
_FILTER = np.exp(-0.5 * (np.log(np.maximum(_CYCLES, 1e-9) / 26) / 0.5) ** 2) * (_CYCLES < 128)


def responses(strip: Strip) -> tuple[NDArray[np.complex64], Bits]:
    """The complex responses, PLANES / 2 x COLUMNS, and which of them lie on clear iris."""
    clear = (strip.mask == CLEAR).astype(np.float32)
    size = (COLUMNS, _RINGS)
    weight = cv2.resize(clear, size, interpolation=cv2.INTER_AREA)
    total = cv2.resize(strip.pixels * clear, size, interpolation=cv2.INTER_AREA)
    local = cv2.blur(total, (17, 1)) / (cv2.blur(weight, (17, 1)) + 1e-6)
    waves = fft.ifft(fft.fft(total - local * weight) * _FILTER)
    return waves.astype(np.complex64), weight > 0.7


def quantize(waves: NDArray[np.complex64], clear: Bits) -> Code:
    """The code of some responses. Planes hold the real parts' signs, then the imaginary parts'."""
    parts, seen = np.vstack([waves.real, waves.imag]), np.vstack([clear, clear])
    return Code(pack_bits(parts > 0), pack_bits(seen))


def encode(strip: Strip) -> Code:
    """The iris code of a strip of any size."""
    return quantize(*responses(strip))
