"""The quality measures of ISO/IEC 29794-6, as MITRE's BIQT-Iris documents them."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from collarette.core.eye import CLEAR, Contour, Eye, Floats, Geometry, Grey

_ANGLES = (np.arange(128) + 0.5) * (2 * np.pi / 128)
_DIRECTIONS = np.exp(1j * _ANGLES)
_DEPTHS = (np.arange(24)[:, None] + 0.5) / 24
_SIDES = np.abs(np.sin(_ANGLES)) < 0.4
_FOCUS_RADIUS = 100  # pixels; a larger iris is shrunk to this before its sharpness is read
_HALF_SHARP = 0.012  # root-mean-square detail, as a share of the iris's grey, that scores 50


@dataclass(frozen=True)
class Quality:
    """How fit an image is for matching. Measures run from 0 to 100 unless a unit is given."""

    usable_area: float
    """The share of the ring that is clear iris. 70 or more is wanted."""
    iris_sclera_contrast: float
    """Over 5 is wanted."""
    iris_pupil_contrast: float
    """30 or more is wanted."""
    grey_utilization: float
    """The image's entropy, in bits. 6 or more is wanted."""
    iris_radius: float
    """In pixels."""
    dilation: float
    """The pupil's radius against the iris's. 20 to 70 is wanted."""
    concentricity: float
    """100 when pupil and iris share a centre. 90 or more is wanted."""
    margin: float
    """The room between the iris and the frame. Over 80 is wanted."""
    pupil_circularity: float
    """100 for a circle, less the percentage by which the radius strays."""
    sharpness: float
    """The power of fine detail in the clear iris."""


def measure(eye: Eye) -> Quality:
    """The quality of an eye, whether it was found or drawn."""
    pupil, iris = eye.geometry.pupil, eye.geometry.iris
    inner, outer = _outline(pupil), _outline(iris)
    ring = inner + _DEPTHS * (outer - inner)
    clear = _at(eye.mask, ring) == CLEAR
    areas = np.abs(ring - complex(pupil.x, pupil.y)) * np.abs(outer - inner)

    of_pupil = _median(_at(eye.image, _scaled(pupil, inner, np.linspace(0.2, 0.8, 7))))
    of_iris = _median(_at(eye.image, ring)[clear])
    beyond = _scaled(iris, outer, np.linspace(1.1, 1.2, 3))[:, _SIDES]
    of_sclera = _median(_at(eye.image, beyond[_in_view(eye, beyond)][None]))
    weber = max(of_iris - of_pupil, 0) / (20 + of_pupil)
    step = of_sclera - of_iris if of_sclera > of_iris > of_pupil else 0

    height, width = eye.image.shape
    beside = min(iris.x, width - 1 - iris.x) - iris.r
    over = min(iris.y, height - 1 - iris.y) - iris.r
    stray = math.hypot(*map(abs, pupil.harmonics)) / pupil.r
    return Quality(
        usable_area=_percent(areas[clear].sum() / areas.sum()),
        iris_sclera_contrast=_percent(step / max(of_sclera + of_iris - 2 * of_pupil, 1)),
        iris_pupil_contrast=_percent(weber / (0.75 + weber)),
        grey_utilization=_entropy(eye.image),
        iris_radius=float(iris.r),
        dilation=_percent(pupil.r / iris.r),
        concentricity=_percent(1 - math.hypot(pupil.x - iris.x, pupil.y - iris.y) / iris.r),
        margin=_percent(min(beside / (0.6 * iris.r), over / (0.2 * iris.r))),
        pupil_circularity=_percent(1 - stray),
        sharpness=_sharpness(eye, of_iris),
    )


def _sharpness(eye: Eye, grey: float) -> float:
    """Daugman's focus score, on the clear iris alone and whatever the exposure."""
    iris = eye.geometry.iris
    box = tuple(
        slice(max(round(at - iris.r), 0), max(round(at + iris.r), 0)) for at in (iris.y, iris.x)
    )
    pixels, mask = eye.image[box], eye.mask[box]
    stride = max(round(iris.r / _FOCUS_RADIUS), 1)
    if min(pixels.shape) < stride:
        return 0.0
    if stride > 1:
        pixels = cv2.blur(pixels, (stride, stride))[::stride, ::stride]
    plane = pixels.astype(np.float32)
    detail = cv2.blur(plane, (3, 3)) - cv2.blur(plane, (7, 7))
    inside = cv2.erode(mask[::stride, ::stride], np.ones((7, 7), np.uint8)) == CLEAR
    power = cv2.mean(detail * detail, inside.view(np.uint8))[0] / max(grey, 1) ** 2
    return _percent(power / (power + _HALF_SHARP**2))


def _entropy(image: Grey) -> float:
    counts = cv2.calcHist([image], [0], None, [256], [0, 256]).astype(float)
    shares = counts[counts > 0] / image.size
    return float(shares @ np.log2(1 / shares))


def _outline(contour: Contour) -> np.ndarray:
    return complex(contour.x, contour.y) + contour.radius(_ANGLES) * _DIRECTIONS


def _scaled(contour: Contour, outline: np.ndarray, factors: Floats) -> np.ndarray:
    centre = complex(contour.x, contour.y)
    return centre + factors[:, None] * (outline - centre)


def _in_view(eye: Eye, points: np.ndarray) -> np.ndarray:
    height, width = eye.image.shape
    x, y = points.real, points.imag
    seen = (x >= 0) & (x <= width - 1) & (y >= 0) & (y <= height - 1)
    if eye.geometry.upper_lid:
        seen &= y > eye.geometry.upper_lid.height(x)
    if eye.geometry.lower_lid:
        seen &= y < eye.geometry.lower_lid.height(x)
    return seen


def _at(pixels: Grey, points: np.ndarray) -> Grey:
    """The pixels nearest to a grid of points x + iy, and 0 outside the frame."""
    if not points.size:
        return np.zeros(points.shape, np.uint8)
    x, y = points.real.astype(np.float32), points.imag.astype(np.float32)
    return np.asarray(cv2.remap(pixels, x, y, cv2.INTER_NEAREST), np.uint8)


def _median(values: Grey) -> float:
    counts = np.bincount(values.ravel(), minlength=1).cumsum()
    return float(counts.searchsorted(values.size / 2))


def _percent(share: float) -> float:
    return 100 * min(max(float(share), 0.0), 1.0)
