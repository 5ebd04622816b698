"""Whether textures fall with real irises: the thesis's k-means (3.4.1), and a classifier."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from skimage import data
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from collarette.core import localization
from collarette.core.eye import CLEAR, Grey, Strip
from collarette.core.settings import Json
from collarette.core.validation import cooccurrence
from collarette.core.validation.roster import Indices
from collarette.core.validation.settings import Contrast

Features = NDArray[np.float32]

NON_IRIS = "textures"
TEXTURES = 20
"""Non-iris images in the experiment, as in the thesis."""
FOLDS = 5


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
    points = np.vstack(list(sets.values())).astype(np.float64)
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


def tell_apart(features: Sequence[Features], identities: Sequence[Indices]) -> Json:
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
