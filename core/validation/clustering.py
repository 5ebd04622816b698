"""Whether textures fall with real irises: the thesis's k-means (3.4.1), and a classifier."""

from collections.abc import Mapping, Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage import data
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from collarette.core.eye import CLEAR, STRIP_COLUMNS, STRIP_ROWS, Grey, Strip
from collarette.core.validation.roster import Indices

Features = NDArray[np.float32]

NON_IRIS = "textures"
TEXTURES = 20
"""Non-iris images in the experiment, as in the thesis."""
FOLDS = 5


def built_in_textures() -> list[Grey]:
    """The irregular textures that scikit-image ships: grass, gravel, brick and stained tissue."""
    return [
        shrunk(load()) for load in (data.grass, data.gravel, data.brick, data.immunohistochemistry)
    ]


def shrunk(picture: Grey) -> Grey:
    """A picture of a texture in grey, as wide as a strip and at least as high."""
    grey = picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    rows = int(np.clip(len(grey) * STRIP_COLUMNS // grey.shape[1], STRIP_ROWS, STRIP_COLUMNS))
    grey = grey[: max(rows * grey.shape[1] // STRIP_COLUMNS, 1)]
    size = (STRIP_COLUMNS, rows)
    return np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA), np.uint8)


def bands(pictures: Sequence[Grey]) -> list[Strip]:
    """TEXTURES strips cut across some `shrunk` pictures, evenly down each."""
    strips, each = [], -(-TEXTURES // len(pictures))
    for number in range(TEXTURES):
        turn, which = divmod(number, len(pictures))
        top = (len(pictures[which]) - STRIP_ROWS) * (2 * turn + 1) // (2 * each)
        pixels = pictures[which][top : top + STRIP_ROWS]
        strips.append(Strip(pixels, np.full(pixels.shape, CLEAR, np.uint8)))
    return strips


def cluster(sets: Mapping[str, Features]) -> dict[str, dict[str, int]]:
    """Table 3.1: how many of each set k-means puts with the irises, and how many with the rest.

    The non-iris cluster is the one that holds the greater share of the NON_IRIS set against its
    share of the others. Features are standardized, or contrast alone would decide.
    """
    points = StandardScaler().fit_transform(np.vstack(list(sets.values())).astype(np.float64))
    assigned = KMeans(2, n_init=10, random_state=0).fit_predict(points) == 1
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


def tell_apart(features: Sequence[Features], identities: Sequence[Indices]) -> dict[str, Any]:
    """How well logistic regression tells two sets apart, on identities that it has not seen."""
    result = {"images": [len(each) for each in features], "folds": FOLDS, "reason": None}
    if min(len(np.unique(each)) for each in identities) < FOLDS:
        reason = f"It needs {FOLDS} identities in each set."
        return result | {"accuracy": None, "auc": None, "reason": reason}
    source = np.repeat([0, 1], [len(each) for each in features])
    groups = 2 * np.concatenate(identities) + source
    classifier = LogisticRegression(class_weight="balanced", max_iter=2000)
    margins = cross_val_predict(
        make_pipeline(StandardScaler(), classifier),
        np.nan_to_num(np.vstack(features).astype(np.float64)),
        source,
        groups=groups,
        cv=StratifiedGroupKFold(FOLDS),
        method="decision_function",
    )
    return result | {
        "accuracy": float(balanced_accuracy_score(source, margins > 0)),
        "auc": float(roc_auc_score(source, margins)),
    }
