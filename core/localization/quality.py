"""The quality measures of ISO/IEC 29794-6, as MITRE's BIQT-Iris documents them."""

import math
from dataclasses import dataclass, fields

import cv2
import numpy as np

from collarette.core.eye import CLEAR, Eye, Grey
from collarette.core.localization.contours import ANGLES, outline, rings
from collarette.core.localization.masks import box
from collarette.core.localization.pyramid import inside, shrunk
from collarette.core.planes import remap

_DEPTHS = (np.arange(32) + 0.5) / 32
_PUPIL, _SCLERA = np.linspace(0.2, 0.8, 7), np.linspace(1.1, 1.2, 5)  # of each one's radius
_SIDES = np.abs(np.sin(ANGLES)) < 0.4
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


QUALITY = tuple(field.name for field in fields(Quality))
"""The names of the measures."""


def measure(eye: Eye) -> Quality:
    """The quality of an eye, whether it was found or drawn."""
    pupil, iris = eye.geometry.pupil, eye.geometry.iris
    inner, outer = outline(pupil)[:, None], outline(iris)[:, None]
    ring = inner + _DEPTHS * (outer - inner)
    clear = (remap(eye.mask, ring, cv2.INTER_NEAREST) == CLEAR) & inside(ring, eye.image.shape)
    areas = np.abs(ring - pupil.centre) * np.abs(outer - inner)

    of_pupil = _median(remap(eye.image, rings(pupil, _PUPIL)))
    of_iris = _median(remap(eye.image, ring)[clear])
    beyond = rings(iris, _SCLERA)[_SIDES]
    seen = inside(beyond, eye.image.shape) & eye.geometry.between_lids(beyond.real, beyond.imag)
    of_sclera = _median(remap(eye.image, beyond)[seen])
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
        concentricity=_percent(1 - abs(pupil.centre - iris.centre) / iris.r),
        margin=_percent(min(beside / (0.6 * iris.r), over / (0.2 * iris.r))),
        pupil_circularity=_percent(1 - stray),
        sharpness=_sharpness(eye, of_iris),
    )


def _sharpness(eye: Eye, grey: float) -> float:
    """Daugman's focus score, on the clear iris alone and whatever the exposure."""
    iris = eye.geometry.iris
    area = box(iris, eye.image.shape)
    pixels, mask = eye.image[area], eye.mask[area]
    stride = max(round(iris.r / _FOCUS_RADIUS), 1)
    if min(pixels.shape) < stride:
        return 0.0
    if stride > 1:
        pixels = shrunk(pixels, stride)
    detail = cv2.boxFilter(pixels, cv2.CV_32F, (3, 3)) - cv2.boxFilter(pixels, cv2.CV_32F, (7, 7))
    plain = cv2.erode(mask[::stride, ::stride], np.ones((7, 7), np.uint8)) == CLEAR
    power = cv2.mean(detail * detail, plain.view(np.uint8))[0] / max(grey, 1) ** 2
    return _percent(power / (power + _HALF_SHARP**2))


def _entropy(image: Grey) -> float:
    counts = cv2.calcHist([image], [0], None, [256], [0, 256]).astype(float)
    shares = counts[counts > 0] / image.size
    return float(shares @ np.log2(1 / shares))


def _median(values: Grey) -> float:
    counts = np.bincount(values.ravel(), minlength=1).cumsum()
    return float(counts.searchsorted(values.size / 2))


def _percent(share: float) -> float:
    return 100 * min(max(float(share), 0.0), 1.0)
