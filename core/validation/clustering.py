"""Whether textures fall with real irises: the thesis's k-means (3.4.1)."""

from collections.abc import Iterable, Mapping

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage import data

from collarette.core import localization
from collarette.core.eye import CLEAR, Grey, Strip
from collarette.core.validation import cooccurrence
from collarette.core.validation.settings import Contrast

Features = NDArray[np.float32]

NON_IRIS = "textures"
TEXTURES = 20
"""Non-iris images in the experiment, as in the thesis."""
_STARTS, _ROUNDS = 10, 300  # of k-means; more starts seldom find a better split


def built_in_textures() -> list[Grey]:
    """The irregular textures that scikit-image ships: grass, gravel, brick and stained tissue."""
    return [data.grass(), data.gravel(), data.brick(), data.immunohistochemistry()]


def non_iris(pictures: Iterable[Grey], count: int, contrast: Contrast) -> Features:
    """The co-occurrence features of TEXTURES pieces, cut evenly from `count` pictures.

    A piece has the thesis's size in the picture's own pixels. A smaller picture is enlarged.
    """
    rows, columns = cooccurrence.SHAPE
    features = []
    for number, picture in enumerate(pictures):
        grey, pieces = localization.as_grey(picture), len(range(number, TEXTURES, count))
        for at in range(pieces):
            top = max(len(grey) - rows, 0) * (2 * at + 1) // (2 * pieces)
            left = max(grey.shape[1] - columns, 0) // 2
            pixels = grey[top : top + rows, left : left + columns]
            strip = Strip(pixels, np.full_like(pixels, CLEAR))
            features.append(cooccurrence.features(strip, contrast).ravel())
    return np.array(features, np.float32)


def cluster(sets: Mapping[str, Features]) -> dict[str, dict[str, int]]:
    """Table 3.1: how many of each set k-means puts with the irises, and how many with the rest.

    The non-iris cluster is the one that holds the greater share of the NON_IRIS set against its
    share of the others. Features are not rescaled, as in the thesis, so contrast counts most.
    """
    points = np.vstack(list(sets.values())).astype(np.float32)
    cv2.setRNGSeed(1)  # this thread's
    stop, unset = (cv2.TERM_CRITERIA_MAX_ITER, _ROUNDS, 0.0), np.zeros((len(points), 1), np.int32)
    assigned = cv2.kmeans(points, 2, unset, stop, _STARTS, cv2.KMEANS_PP_CENTERS)[1].ravel() == 1
    source = np.repeat(list(sets), [len(features) for features in sets.values()])
    if assigned[source == NON_IRIS].mean() < assigned[source != NON_IRIS].mean():
        assigned = ~assigned
    return {
        name: {
            "iris": int((~assigned[source == name]).sum()),
            "non_iris": int(assigned[source == name].sum()),
        }
        for name in sets
    }
