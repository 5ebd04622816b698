"""The three matchers side by side: Daugman's Gabor code, Haar features and principal components."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from collarette.core import matching
from collarette.core.eye import Floats, Grey
from collarette.core.synthesis.pca import basis
from collarette.core.validation import haar, rates
from collarette.core.validation.acquisition import Records
from collarette.core.validation.recognizer import Recognizer
from collarette.core.validation.roster import Indices, Roster
from collarette.core.validation.tally import LEVELS, Levels

STEPS = {"gabor": 0.00025, "haar": 0.05, "pca": 2.0}
"""Each matcher's distances are rounded to its step, about a hundredth of their spread."""

_LEAST_PAIRS = 10  # fewer say nothing of a spread


@dataclass(frozen=True, eq=False)
class Templates:
    """Images ready to be compared. `trained` marks those that the components were learnt from."""

    images: Indices
    codes: matching.Codes
    haar: Grey
    pca: basis.Vectors
    trained: NDArray[np.bool_]


def prepare(records: Records, recognizer: Recognizer) -> Templates:
    """The templates of some records."""
    points = basis.project(recognizer.basis, vectors(records))
    trained = np.isin(records.images, recognizer.trained)
    return Templates(records.images, records.codes, haar.features(records.coarse), points, trained)


def vectors(records: Records) -> basis.Vectors:
    """Cui's I_k for each record."""
    return records.coarse.reshape(len(records.images), -1).astype(np.float32)


def compare(probes: Templates, gallery: Templates) -> dict[str, Levels]:
    """Each matcher's distances in its steps: probes x gallery."""
    a, b = probes.pca.astype(np.float64), gallery.pca.astype(np.float64)
    squares = np.square(a).sum(axis=1)[:, None] + np.square(b).sum(axis=1) - 2 * a @ b.T
    return {
        "gabor": levels("gabor", matching.distances(probes.codes, gallery.codes)),
        "haar": levels("haar", haar.distances(probes.haar, gallery.haar)),
        "pca": levels("pca", np.sqrt(squares.clip(0))),
    }


def degrees_of_freedom(records: Records, roster: Roster) -> float | None:
    """The `variety` of the first image of each labelled identity."""
    identities, first = np.unique(roster.identity(records.images), return_index=True)
    return variety(records.codes[first[identities < roster.labelled]])


def variety(codes: matching.Codes) -> float | None:
    """Daugman's degrees of freedom, from the codes of a few hundred different eyes.

    It rests on raw distances at one rotation: the best of many would spread less, and overstate it.
    """
    a, b = np.triu_indices(len(codes), 1)
    both = codes.mask[a] & codes.mask[b]
    compared = np.bitwise_count(both).sum(axis=1)
    differing = np.bitwise_count((codes.bits[a] ^ codes.bits[b]) & both).sum(axis=1)
    shares = differing[compared > 0] / compared[compared > 0]
    return rates.degrees_of_freedom(shares) if len(shares) >= _LEAST_PAIRS else None


def levels(matcher: str, distances: Floats) -> Levels:
    """Distances as whole steps."""
    return np.rint(distances / STEPS[matcher]).clip(0, LEVELS - 1).astype(np.int32)


def gabor_distance(level: Levels) -> NDArray[np.float64]:
    """The Gabor distance that a number of steps stands for."""
    return (level.astype(np.float64) * STEPS["gabor"]).round(6)


def threshold(false_match_rate: float) -> float:
    """The Gabor threshold for a rate, rounded down to three decimals."""
    return int(1000 * matching.threshold(false_match_rate)) / 1000
