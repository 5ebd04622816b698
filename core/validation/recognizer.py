"""Recognition by principal components and the nearest neighbour (Cui section 2)."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from collarette.core.settings import Json
from collarette.core.synthesis.pca import basis
from collarette.core.validation.acquisition import Records
from collarette.core.validation.roster import Indices, Roster
from collarette.core.validation.rows import join, take

CLASSES = 200
"""Most identities in the experiment. Fitting takes time with the cube of their images."""
IMAGES = 20
"""Most images of one identity in it."""
COMPONENTS = (5, 10, 25, 50, 75, 100, 150, 200)
"""The numbers of components at which accuracy is given (figure 4)."""
TRAINING_FAR = 0.01
"""The false accept rate on the training images that sets the threshold T (table 1)."""


@dataclass(frozen=True, eq=False)
class Recognizer:
    """A basis, and the numbers of the images that it was learnt from."""

    basis: basis.Basis
    trained: Indices


def choose(records: Iterable[Records], roster: Roster) -> Records | None:
    """The first IMAGES of the first CLASSES identities, from records in order. None if empty."""
    chosen = None
    for part in records:
        chosen = join([chosen, part]) if chosen else part
        identity = roster.identity(chosen.images)
        rank = np.arange(len(identity)) - identity.searchsorted(identity)
        classes = np.cumsum(rank == 0)
        chosen = take(chosen, (rank < IMAGES) & (classes <= CLASSES))
        if classes[-1] > CLASSES:
            break
    return chosen


def learn(
    vectors: basis.Vectors, images: Indices, identity: Indices, components: int, per_class: int
) -> tuple[Recognizer, Json]:
    """The recognizer, and its accuracy on images that it has not seen. Rows come by identity.

    Each class trains on its first `per_class` images, but leaves at least one for the test. Of the
    classes with only one image, every other one trains.
    """
    _, first, classes, sizes = np.unique(
        identity, return_index=True, return_inverse=True, return_counts=True
    )
    quota = np.where(sizes == 1, 1 - np.arange(len(sizes)) % 2, np.minimum(per_class, sizes - 1))
    training = np.arange(len(identity)) - first[classes] < quota[classes]
    testing = ~training & (sizes[classes] > 1)
    fitted = basis.fit(vectors[training], max(components, *COMPONENTS), centred=False)
    coefficients = basis.project(fitted, vectors)
    components = min(components, len(fitted.components))
    enrolled = len(np.unique(classes[training]))
    result: Json = {
        "classes": enrolled,
        "training_images": int(training.sum()),
        "test_images": int(testing.sum()),
        "components": components,
        "by_components": [],
        "reason": "It needs two identities, and a second image of one of them to test with.",
    }
    if enrolled > 1 and testing.any():
        counts = sorted({components, *(n for n in COMPONENTS if n <= len(fitted.components))})
        result["reason"] = None
        result["by_components"] = [
            {"components": n} | _accuracy(coefficients[:, :n], classes, training, testing)
            for n in counts
        ]
    share = float(fitted.variances[:components].sum() / max(fitted.variances.sum(), 1e-9))
    leading = basis.Basis(
        fitted.mean,
        fitted.components[:components],
        fitted.variances[:components],
        fitted.explained * share,
    )
    return Recognizer(leading, images[training]), result | {"explained": leading.explained}


def _accuracy(
    points: basis.Vectors, classes: Indices, training: NDArray[np.bool_], testing: NDArray[np.bool_]
) -> dict[str, float | None]:
    """An image's distance from a class is that of the class's nearest training image but itself."""
    apart = cdist(points, points[training])
    apart[np.flatnonzero(training), np.arange(training.sum())] = np.inf
    enrolled, first = np.unique(classes[training], return_index=True)
    nearest = np.minimum.reduceat(apart, first, axis=1)
    own = classes[:, None] == enrolled
    threshold = float(np.quantile(nearest[training][~own[training]], TRAINING_FAR))
    figures: dict[str, float | None] = {
        "rank_one": float((enrolled[nearest[testing].argmin(axis=1)] == classes[testing]).mean()),
        "threshold": threshold,
    }
    for name, rows in (("training", training), ("test", testing)):
        genuine = nearest[rows][own[rows]]
        genuine = genuine[np.isfinite(genuine)]
        figures[f"{name}_frr"] = float((genuine > threshold).mean()) if len(genuine) else None
        figures[f"{name}_far"] = float((nearest[rows][~own[rows]] <= threshold).mean())
    return figures
