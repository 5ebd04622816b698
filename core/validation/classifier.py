"""Whether a classifier can tell a database's textures from its reference's."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from collarette.core.settings import Json
from collarette.core.validation.clustering import Features
from collarette.core.validation.roster import Indices

FOLDS = 5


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
