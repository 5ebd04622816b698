"""A camera's grey levels, sharpness and noise, measured on a source's eyes."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import cv2
import numpy as np

from collarette.core.errors import InputError
from collarette.core.eye import CLEAR, Eye
from collarette.core.planes import remap

_LEAST_PIXELS = 20  # a region smaller than this says nothing
_LEAST_CONTRAST = 12  # greys from pupil to iris, so that a washed-out source gives usable eyes
_BLUR = (0.005, 0.025)  # iris radii: sharper would alias, and softer would erase the texture
_NOISE = (0.5, 8.0)  # grey levels
_MOST_GLINTS = 0.015
_OWN_EDGE = 0.0095  # iris radii of softness that the pupil's edge has before any lens
_FINE = np.array([1, -2, 1]) / np.sqrt(6)  # Immerkaer's filter, which passes white noise unchanged
_COARSE = np.repeat(_FINE, 2) / 2  # the same on cells of two pixels, which halves white noise
_MOTTLE_GAIN = 2.0  # the inverse of what that filter passes of `optics`'s mottle


@dataclass(frozen=True)
class Sensor:
    """How a camera renders a usual eye. The first four are grey levels."""

    pupil: float
    iris: float
    sclera: float
    skin: float
    blur: float
    """Standard deviation of the lens's blur, in iris radii."""
    noise: float
    """Standard deviation of each pixel's own noise, at the iris's grey level."""
    mottle: float
    """Likewise of noise a few pixels across, such as compression and filters leave."""
    glints: float
    """The share of the iris's disc that the lamps' reflections cover."""


def learn_sensor(eyes: Sequence[Eye]) -> Sensor:
    """The median of each measure over the eyes. What none of them shows follows from the rest."""
    measures = np.array([_measure(eye) for eye in eyes]).reshape(-1, len(fields(Sensor)))
    seen = [column[np.isfinite(column)] for column in measures.T]
    pupil, iris, sclera, skin, edge, noise, coarse, glints = (
        float(np.median(values)) if len(values) else None for values in seen
    )
    if iris is None:
        raise InputError("no source eye shows enough iris to measure its camera", "source")
    iris = max(iris, _LEAST_CONTRAST)
    pupil = min(0.2 * iris if pupil is None else pupil, iris - _LEAST_CONTRAST)
    contrast = iris - pupil
    sclera = max(sclera or iris + 0.3 * contrast, iris + 0.15 * contrast)
    skin = max(skin or iris + 0.7 * contrast, iris)
    blur = np.sqrt(max((edge or 0) ** 2 - _OWN_EDGE**2, 0))
    noise = float(np.clip(noise or 0, *_NOISE))
    mottle = min(_MOTTLE_GAIN * np.sqrt(max((coarse or 0) ** 2 - (noise / 2) ** 2, 0)), _NOISE[1])
    glints = min(glints or 0.0, _MOST_GLINTS)
    return Sensor(
        pupil, iris, sclera, skin, float(np.clip(blur, *_BLUR)), noise, float(mottle), glints
    )


def _measure(eye: Eye) -> list[float]:
    """Sensor's fields on one eye, with the pupil's edge for blur. NaN for what it does not show."""
    pupil, iris = eye.geometry.pupil, eye.geometry.iris
    step = max(int(iris.r / 100), 1)  # a large image is sampled, not shrunk, which keeps its noise
    box = tuple(
        slice(max(int(centre - 1.5 * iris.r), 0), max(int(centre + 1.5 * iris.r), 1))
        for centre in (iris.y, iris.x)
    )
    image = eye.image[box]
    if not image.size:
        return [np.nan] * len(fields(Sensor))
    fine, coarse = (
        cv2.sepFilter2D(image, cv2.CV_32F, taps, taps)[::step, ::step] for taps in (_FINE, _COARSE)
    )
    grey, clear = image[::step, ::step], eye.mask[box][::step, ::step] == CLEAR
    y, x = (
        np.arange(length) * float(step) + part.start
        for length, part in zip(grey.shape, box, strict=True)
    )
    y = y[:, None]
    upper, lower = eye.geometry.upper_lid, eye.geometry.lower_lid
    under = (y - (upper.height(x) if upper else iris.y - iris.r + 0 * x)) / iris.r
    over = ((lower.height(x) if lower else iris.y + iris.r + 0 * x) - y) / iris.r
    radius = np.hypot(x - iris.x, y - iris.y) / iris.r

    iris_grey = _median(grey[clear])
    sclera = (radius > 1.12) & (radius < 1.4) & (under > 0.25) & (over > 0.08)
    middle = grey[(radius < 0.7) & (under > 0)]
    glints = np.count_nonzero(middle > (iris_grey + 2 * 255) / 3) / (np.pi * (iris.r / step) ** 2)
    return [
        _median(grey[(np.hypot(x - pupil.x, y - pupil.y) < 0.85 * pupil.r) & (under > 0)]),
        iris_grey,
        _median(grey[sclera]),
        _median(grey[(under < -0.3) | (over < -0.1)]),
        _pupil_edge(eye) / iris.r,
        _spread(fine[clear]),
        _spread(coarse[sclera]),
        float(glints),
    ]


def _pupil_edge(eye: Eye) -> float:
    """Pixels of Gaussian blur that would give the pupil's edge its steepness."""
    pupil, step = eye.geometry.pupil, eye.geometry.iris.r / 100
    angles = np.linspace(0, 2 * np.pi, 90, endpoint=False)
    offsets = np.outer(np.exp(1j * angles), np.arange(-8, 9) * step)
    points = pupil.points(angles)[:, None] + offsets
    rays = remap(eye.image, points, cv2.INTER_CUBIC).astype(float)
    clear = remap(eye.mask, points, cv2.INTER_NEAREST)[:, -1] == CLEAR
    rises, steepest = rays[:, -1] - rays[:, 0], np.diff(rays).max(1)
    usable = clear & (rises > 0)
    return _median(rises[usable] / steepest[usable]) * step / np.sqrt(2 * np.pi)


def _median(values: np.ndarray) -> float:
    return float(np.median(values)) if len(values) >= _LEAST_PIXELS else np.nan


def _spread(values: np.ndarray) -> float:
    """A standard deviation that edges and glints do not raise."""
    if len(values) < _LEAST_PIXELS:
        return np.nan
    sizes = np.abs(values)
    return float(np.sqrt(np.mean(sizes[sizes <= 3 * sizes.mean()] ** 2)))
