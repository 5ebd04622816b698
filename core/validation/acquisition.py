"""What validation keeps of each image."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from collarette.core import localization, matching
from collarette.core.eye import CLEAR, Eye, Grey, Strip
from collarette.core.synthesis.pca import basis
from collarette.core.validation import cooccurrence, structure
from collarette.core.validation.roster import Indices
from collarette.core.validation.settings import Contrast

ERRORS = ("pupil_centre", "pupil_radius", "iris_centre", "iris_radius", "iou")
"""Against the truth: four errors as shares of the iris's radius, and the masks' overlap."""


@dataclass(frozen=True, eq=False)
class Measures:
    """A row of values for each of some images, which are given by their numbers in the roster."""

    images: Indices
    values: NDArray[np.float32]

    @classmethod
    def of(cls, image: int, values: tuple[float, ...] | NDArray[np.float64]) -> Self:
        """The row of one image."""
        return cls(np.array([image]), np.array([values], np.float32))


@dataclass(frozen=True, eq=False)
class Records:
    """What the three matchers need of some images: a code, and a coarse strip of 16 x 128."""

    images: Indices
    codes: matching.Codes
    coarse: Grey


def record(image: int, strip: Strip, enhanced: bool) -> Records:
    """The record of one image."""
    pixels = _filled(strip) if enhanced else strip.pixels
    coarse = np.rint(basis.downsample(pixels[None])).astype(np.uint8)
    codes = matching.stack([matching.encode(strip)])
    return Records(np.array([image]), codes, coarse.reshape(1, len(pixels) // basis.SHRINK, -1))


def quality(image: int, eye: Eye) -> Measures:
    """The values of `localization.QUALITY`."""
    return Measures.of(image, tuple(vars(localization.measure(eye)).values()))


def errors(image: int, found: Eye, truth: Eye) -> Measures:
    """The values of ERRORS."""
    ours, true = found.geometry, truth.geometry
    gaps = []
    for a, b in ((ours.pupil, true.pupil), (ours.iris, true.iris)):
        gaps += [abs(a.centre - b.centre) / true.iris.r, abs(a.r - b.r) / true.iris.r]
    return Measures.of(image, (*gaps, overlap(found.mask, truth.mask)))


def overlap(mask: Grey, other: Grey) -> float:
    """The intersection over the union of the iris between the lids."""
    both, either = np.count_nonzero(np.minimum(mask, other)), np.count_nonzero(mask | other)
    return float(both / max(int(either), 1))


def texture(image: int, strip: Strip, contrast: Contrast) -> Measures:
    """The signs of `structure`, and then the co-occurrence features."""
    features = cooccurrence.features(strip, contrast)
    return Measures.of(image, np.append(structure.signs(strip), features))


def _filled(strip: Strip) -> Grey:
    """The strip after Hong's normalization, with what is not clear iris set to its row's mean."""
    pixels, clear = localization.enhance(strip), strip.mask == CLEAR
    sums = (pixels * clear).sum(axis=1, dtype=np.int32) + 128  # a covered row becomes mid-grey
    means = (sums // (np.count_nonzero(clear, axis=1) + 1)).astype(np.uint8)
    return np.where(clear, pixels, means[:, None])
