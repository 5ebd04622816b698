"""Comparing images: within each label, across labels, and against a reference."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from collarette.core import matching
from collarette.core.validation import matchers, tally
from collarette.core.validation.matchers import Templates
from collarette.core.validation.roster import Indices, Roster
from collarette.core.validation.rows import join, take
from collarette.core.validation.tally import Levels, Tally

FALSE_ALARM = 0.001
"""The chance that a clean database of any size shows a duplicate, and likewise a leak."""
OWN_LABEL_RATE = 1e-4
"""The false match rate at which two images of one label are taken to agree."""
CIRCLE = 8
"""How many of the matcher's own searches over rotation cover the whole circle."""
QUARTERS = 4
"""The ways up in which an image of the database is localized for the leak search."""
SHOWN = 6
"""The worst cases of each kind that are kept, whether or not they are faults."""
LISTED = 1000
"""Most duplicates that are kept, the closest first. A database of one eye has millions."""


@dataclass(frozen=True, eq=False)
class Pairs:
    """Pairs of images by their numbers, with the Gabor distance of each."""

    first: Indices
    second: Indices
    distance: NDArray[np.float64]

    @classmethod
    def none(cls) -> Self:
        """No pairs."""
        return cls(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))

    def head(self, count: int) -> list[tuple[int, int, float]]:
        """The first few pairs as plain numbers."""
        columns = (self.first, self.second, self.distance)
        return list(zip(*(column[:count].tolist() for column in columns), strict=True))

    def closest_of_each(self, keys: Indices) -> Self:
        """The closest pair of those that share a key, the closest of all first."""
        order = self.distance.argsort(kind="stable")
        return take(self, order[np.sort(np.unique(keys[order], return_index=True)[1])])


@dataclass(frozen=True, eq=False)
class Gallery:
    """Images that are searched by code alone."""

    images: Indices
    codes: matching.Codes


@dataclass(frozen=True, eq=False)
class Agreement:
    """How well labels hold together.

    `strays` pairs each image that does not match its label's main group with the nearest image of
    that group. `worst` is each label's most distant pair. `kept` are the images that go on to meet
    other labels, and `best` the most typical image of each block.
    """

    strays: Pairs
    worst: Pairs
    kept: Indices
    best: Indices


@dataclass(frozen=True, eq=False)
class _Counted:
    """Scores that are to be tallied, and the histogram of each."""

    histograms: NDArray[np.int32]
    levels: Levels


def within(templates: Templates, roster: Roster, keep: int) -> tuple[dict[str, Tally], Agreement]:
    """Compare all images of each block, and choose the `keep` of each that agree with it best."""
    threshold = matchers.threshold(OWN_LABEL_RATE)
    starts = np.unique(roster.block(templates.images), return_index=True)[1]
    counted, agreements = [], []
    for start, stop in zip(starts, [*starts[1:], None], strict=True):
        block = take(templates, slice(start, stop))
        levels = matchers.compare(block, block)
        counted.append(_count(block, block, levels, block.images[:, None] < block.images, roster))
        distances = matchers.gabor_distance(levels["gabor"])
        agreements.append(_agreement(block.images, distances, threshold, keep))
    return _tallies(counted), join(agreements)


def across(
    probes: Templates, gallery: Templates, roster: Roster, threshold: float
) -> tuple[dict[str, Tally], Pairs]:
    """Compare the pairs that `within` did not. Returns also the closest pairs of labels."""
    levels = matchers.compare(probes, gallery)
    wanted = roster.block(probes.images)[:, None] < roster.block(gallery.images)
    different = wanted & (roster.identity(probes.images)[:, None] < roster.identity(gallery.images))
    near = _near(probes.images, gallery.images, levels["gabor"], different, threshold)
    tallies = _tallies([_count(probes, gallery, levels, wanted, roster)])
    return tallies, by_labels(near, roster, threshold)


def by_labels(pairs: Pairs, roster: Roster, threshold: float) -> Pairs:
    """The closest pair of images for each two labels: those that match, or else the nearest few."""
    keys = roster.identity(pairs.first) * roster.identities + roster.identity(pairs.second)
    return take(_matching(pairs.closest_of_each(keys), threshold), slice(LISTED))


def search(probes: Gallery, reference: Gallery, whole_circle: bool) -> Pairs:
    """The nearest reference image to each probe."""
    reach = {"degrees": 180} if whole_circle else {}
    levels = matchers.levels("gabor", matching.distances(probes.codes, reference.codes, **reach))
    nearest = reference.images[levels.argmin(axis=1)]
    return Pairs(probes.images, nearest, matchers.gabor_distance(levels.min(axis=1)))


def by_identity(pairs: Pairs, roster: Roster, threshold: float) -> Pairs:
    """The closest pair for each first identity: those that match, or else the nearest few."""
    return _matching(pairs.closest_of_each(roster.identity(pairs.first)), threshold)


def _matching(ordered: Pairs, threshold: float) -> Pairs:
    return take(ordered, slice(max(SHOWN, int((ordered.distance <= threshold).sum()))))


def _near(
    probes: Indices, gallery: Indices, levels: Levels, wanted: NDArray[np.bool_], threshold: float
) -> Pairs:
    """The wanted pairs that match, and each probe's nearest whether it matches or not."""
    levels = np.where(wanted, levels, tally.LEVELS)
    chosen = levels <= round(threshold / matchers.STEPS["gabor"])
    chosen[np.arange(len(probes)), levels.argmin(axis=1)] = True
    rows, columns = np.nonzero(chosen & wanted)
    return Pairs(probes[rows], gallery[columns], matchers.gabor_distance(levels[rows, columns]))


def _count(
    probes: Templates,
    gallery: Templates,
    levels: dict[str, Levels],
    wanted: NDArray[np.bool_],
    roster: Roster,
) -> dict[str, _Counted]:
    """The wanted pairs' scores. PCA is not judged on two images that it was trained on."""
    first, second = roster.identity(probes.images)[:, None], roster.identity(gallery.images)
    histograms = tally.histogram(roster.group(first), roster.group(second), first == second)
    unseen = wanted & ~(probes.trained[:, None] & gallery.trained)
    chosen = dict.fromkeys(levels, wanted) | {"pca": unseen}
    return {
        name: _Counted(histograms[pairs], levels[name][pairs]) for name, pairs in chosen.items()
    }


def _tallies(counted: Sequence[dict[str, _Counted]]) -> dict[str, Tally]:
    joined = {name: join([each[name] for each in counted]) for name in matchers.STEPS}
    return {name: Tally.of(each.histograms, each.levels) for name, each in joined.items()}


def _agreement(
    images: Indices, distances: NDArray[np.float64], threshold: float, keep: int
) -> Agreement:
    if len(images) == 1:
        return Agreement(Pairs.none(), Pairs.none(), images, images)
    distances = np.triu(distances, 1) + np.triu(distances, 1).T
    groups = connected_components(distances <= threshold, directed=False)[1]
    sizes = np.bincount(groups)
    main = (groups == sizes.argmax()) & (sizes.max() > 1)
    ranked = images[np.lexsort((distances.mean(axis=1), ~main))]
    strays = np.flatnonzero(~main)
    candidates = np.where(main | ~main.any(), distances, np.inf)
    np.fill_diagonal(candidates, np.inf)
    nearest = candidates[strays].argmin(axis=1)
    a, b = np.divmod([distances.argmax()], len(images))
    return Agreement(
        Pairs(images[strays], images[nearest], distances[strays, nearest]),
        Pairs(images[a], images[b], distances[a, b]),
        ranked[:keep],
        ranked[:1],
    )
