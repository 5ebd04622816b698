"""From light to grey levels: blur, the camera's sharpening, and noise."""

import functools

import cv2
import numpy as np

from collarette.core.compiled import kernel
from collarette.core.eye import Floats, Grey, Plane
from collarette.core.planes import blur
from collarette.core.randomness import stream
from collarette.core.synthesis.capture.sensor import Sensor
from collarette.core.synthesis.capture.shot import Shot
from collarette.core.synthesis.capture.truth import IRIS
from collarette.core.synthesis.texture import Texture

_SHARPENING = 0.45  # the unsharp mask of a video camera, which rings faintly round lashes
_SHARPENING_SIGMA = 1.5
_SAMPLING = 0.81  # what bilinear sampling leaves of a wave four pixels long
_MOST_BOOST = 2.2  # of that wave; more would restore a soft source's blur at the price of ringing
# Resampling keeps the coarse part of a photographed texture's own noise and loses the fine part, so
# the fresh noise on it is weaker, and finer along the rows, where video cameras sharpen.
_FRESH_NOISE = 0.8
_FRESH_ACROSS, _FRESH_DOWN = np.array([[-0.25, 1, -0.25], [0.08, 1, 0.08]])
_DARK_NOISE = 0.4  # the share of the noise that remains without light
_BANK = 1024


def prepare(texture: Texture, sensor: Sensor, sigma: float, albedo: float) -> Plane:
    """A texture of mean `albedo`, ready to be sampled and to pass a lens of `sigma` pixels.

    A drawn texture is softened so that it does not alias. A photographed one has passed a lens
    already, so it is sharpened by as much as sampling and this lens will blur it.
    """
    rows, columns = texture.values.shape
    if texture.photographed:
        lens = _lens(sigma)
        response = _SAMPLING * lens @ np.cos(np.pi / 2 * (np.arange(len(lens)) - len(lens) // 2))
        boost = 1 / max(response, 1 / _MOST_BOOST) - 1
        down = across = np.array([-boost / 2, 1 + boost, -boost / 2])
    else:
        down, across = (
            _gaussian(taps, cells) for taps, cells in ((3, rows / 250), (5, columns / 1100))
        )
    wrapped = cv2.copyMakeBorder(texture.values, 0, 0, 2, 2, cv2.BORDER_WRAP)
    filtered = cv2.sepFilter2D(wrapped, cv2.CV_32F, across, down)[:, 2:-2]
    black = sensor.pupil / sensor.iris  # a texture's brightness counts from 0, and light from black
    return np.asarray(np.maximum(filtered - black, 0) * (albedo / (1 - black)), np.float32)


def develop(
    light: Plane,
    shot: Shot,
    sigma: float,
    sensor: Sensor,
    parts: Grey,
    photographed: bool,
    rng: np.random.Generator,
) -> Grey:
    """Blur by the lens (`sigma` pixels) and the shot, then add the black level and noise.

    A `photographed` iris carries a camera's noise already, and so gets less.
    """
    weights = _lens(float(np.hypot(sigma, shot.defocus)))
    image = cv2.sepFilter2D(light, -1, weights, weights)
    if shot.motion_blur > 0.3:
        image = cv2.filter2D(image, -1, _streak(shot.motion_blur, shot.motion_angle))
    rows, columns = image.shape
    starts = rng.integers((_BANK - rows, _BANK - columns), size=(3, 2)) @ (_BANK, 1)
    white, mottle, fresh = (sheet.ravel()[at:] for sheet, at in zip(_noise(), starts, strict=True))
    noise = shot.noise * sensor.noise, shot.noise * sensor.mottle
    levels = np.array([sensor.pupil, sensor.iris, *noise], np.float32)
    grey = np.empty(image.shape, np.uint8)
    _expose(
        np.asarray(image, np.float32),
        parts,
        white,
        fresh if photographed else white,
        mottle,
        levels,
        grey,
    )
    return grey


def _lens(sigma: float) -> Floats:
    """One axis of the blur and the sharpening that follows it."""
    wide = float(np.hypot(sigma, _SHARPENING_SIGMA))
    taps = 2 * int(np.ceil(max(2.8 * sigma, 2.2 * wide))) + 1
    return (1 + _SHARPENING) * _gaussian(taps, sigma) - _SHARPENING * _gaussian(taps, wide)


def _gaussian(taps: int, sigma: float) -> Floats:
    return np.asarray(cv2.getGaussianKernel(taps, sigma), np.float64).ravel()


def _streak(length: float, degrees: float) -> Plane:
    """The kernel of a steady movement."""
    half = int(np.ceil(length / 2))
    path = np.linspace(-0.5, 0.5, 8 * half) * length * np.exp(1j * np.radians(degrees))
    cells = np.arange(-half, half + 1)[:, None]
    weights = (1 - np.abs(cells - path.imag)).clip(0) @ (1 - np.abs(cells - path.real)).clip(0).T
    return (weights / weights.sum()).astype(np.float32)


@functools.cache
def _noise() -> tuple[Plane, Plane, Plane]:
    """Sheets of white noise, mottle and fresh noise. Each photograph takes its own windows."""
    white, other = stream(0, "noise").standard_normal((2, _BANK, _BANK), np.float32)
    mottle = blur(other, 0.9)
    fresh = np.asarray(cv2.sepFilter2D(white, -1, _FRESH_ACROSS, _FRESH_DOWN), np.float32)
    return white, mottle / mottle.std(), fresh * (_FRESH_NOISE / fresh.std())


@kernel
def _expose(
    light: Plane,
    parts: Grey,
    white: Plane,
    on_iris: Plane,
    mottle: Plane,
    levels: Plane,
    grey: Grey,
) -> None:
    f = np.float32  # a float64 constant would halve the width of the vector instructions
    black, iris, fine, coarse = levels
    for y in range(light.shape[0]):
        start = y * _BANK
        white_row, iris_row, mottle_row = white[start:], on_iris[start:], mottle[start:]
        for x in range(light.shape[1]):
            spread = min(f(_DARK_NOISE) + f(1 - _DARK_NOISE) * light[y, x] / (iris - black), f(1))
            inside, outside = iris_row[x], white_row[x]
            own = inside if parts[y, x] == IRIS else outside
            value = black + light[y, x] + spread * (fine * own + coarse * mottle_row[x])
            value -= f(0.3) * max(value - f(225), f(0))  # the knee that holds back highlights
            grey[y, x] = np.int32(min(max(value + f(0.5), f(0)), f(255)))
