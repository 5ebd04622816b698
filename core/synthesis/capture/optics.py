"""From light to grey levels: blur, the camera's sharpening, and noise."""

import functools

import cv2
import numpy as np

from collarette.core.compiled import kernel
from collarette.core.eye import Grey
from collarette.core.randomness import stream
from collarette.core.synthesis.capture.brush import Plane, blur
from collarette.core.synthesis.capture.shot import Shot

_SHARPENING = 0.35  # the unsharp mask of a video camera, which rings faintly round lashes
_SHARPENING_SIGMA = 1.5
_BANK = 1024


def develop(
    light: Plane, shot: Shot, sigma: float, black: float, noise: float, rng: np.random.Generator
) -> Grey:
    """Blur by the lens (`sigma` pixels) and the shot, then add the black level and noise."""
    sigma = float(np.hypot(sigma, shot.defocus))
    wide = float(np.hypot(sigma, _SHARPENING_SIGMA))
    taps = 2 * int(np.ceil(max(2.8 * sigma, 2.2 * wide))) + 1
    weights = (1 + _SHARPENING) * cv2.getGaussianKernel(
        taps, sigma
    ) - _SHARPENING * cv2.getGaussianKernel(taps, wide)
    image = cv2.sepFilter2D(light, -1, weights, weights)
    if shot.motion_blur > 0.3:
        image = cv2.filter2D(image, -1, _streak(shot.motion_blur, shot.motion_angle))
    rows, columns = image.shape
    starts = rng.integers(0, _BANK * _BANK - rows * columns, 2)
    first, second = (_noise()[start : start + rows * columns] for start in starts)
    grey = np.empty(image.shape, np.uint8)
    _expose(
        image.reshape(-1),
        first,
        second,
        np.float32(black),
        np.float32(noise * shot.noise),
        grey.reshape(-1),
    )
    return grey


def _streak(length: float, degrees: float) -> Plane:
    """The kernel of a steady movement."""
    half = int(np.ceil(length / 2))
    path = np.linspace(-0.5, 0.5, 8 * half) * length * np.exp(1j * np.radians(degrees))
    cells = np.arange(-half, half + 1)[:, None]
    weights = (1 - np.abs(cells - path.imag)).clip(0) @ (1 - np.abs(cells - path.real)).clip(0).T
    return (weights / weights.sum()).astype(np.float32)


@functools.cache
def _noise() -> Plane:
    return stream(0, "noise").standard_normal(_BANK * _BANK, np.float32)


@kernel
def _expose(
    light: Plane, first: Plane, second: Plane, black: np.float32, noise: np.float32, grey: Grey
) -> None:
    f = np.float32
    for at in range(len(light)):
        value = black + light[at]
        value += noise * (f(0.45) + f(0.0025) * value) * (first[at] + second[at])
        value -= f(0.45) * max(value - f(215), f(0))
        grey[at] = np.int32(min(max(value + f(0.5), f(0)), f(255)))
