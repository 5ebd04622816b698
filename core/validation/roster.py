"""The order in which a set's images are taken, and how the work on them is divided."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from collarette.core.randomness import stream

Indices = NDArray[np.int64]

BLOCK = 250
"""Most images of one label that are checked against each other. It keeps that cost linear."""
GROUPS = 64
"""Most groups of identities that intervals resample. Memory for scores grows with its square."""


@dataclass(frozen=True, eq=False)
class Roster:
    """Images numbered so that identity i has those from `starts[i]` up to `starts[i + 1]`.

    The first `labelled` identities are labels. Each of the rest is one unlabelled image.
    """

    starts: Indices
    labelled: int

    @property
    def images(self) -> int:
        return int(self.starts[-1])

    @property
    def identities(self) -> int:
        return len(self.starts) - 1

    def identity(self, images: Indices) -> Indices:
        """The identity of each image."""
        return self.starts.searchsorted(images, "right") - 1

    def block(self, images: Indices) -> Indices:
        """The first image of each image's block: its label, or an even share of a large label."""
        identity = self.identity(images)
        start = self.starts[identity]
        count = self.starts[identity + 1] - start
        size = -(-count // -(-count // BLOCK))
        return start + (images - start) // size * size

    def blocks(self) -> Indices:
        """The first image of every block, and then the number of images."""
        return np.append(np.unique(self.block(np.arange(self.images))), self.images)

    def group(self, identities: Indices) -> Indices:
        """The resampling group of each labelled identity."""
        return identities * min(GROUPS, self.labelled) // max(self.labelled, 1)

    def sample(self, count: int) -> Indices:
        """Up to `count` images, one from each of that many equal runs of the set."""
        edges = np.unique(np.arange(count + 1) * self.images // count)
        return stream(0, "sample").integers(edges[:-1], edges[1:])

    def kept(self, panel: int) -> int:
        """Images of each block that meet other identities, for about `panel` in all."""
        return BLOCK if self.images <= panel else max(1, panel // (len(self.blocks()) - 1))


def enrol(labels: Sequence[str]) -> tuple[Roster, Indices]:
    """The roster of images with these labels ("" for none), and each image's place in `labels`.

    Identities are shuffled, so that the first few are a fair sample and a number tells no name.
    """
    names = sorted(set(labels) - {""})
    numbers = dict(zip(names, stream(0, "roster").permutation(len(names)).tolist(), strict=True))
    identity = np.array([numbers.get(label, len(names) + at) for at, label in enumerate(labels)])
    counts = np.unique(identity, return_counts=True)[1]
    return Roster(np.append(0, counts.cumsum()), len(names)), identity.argsort(kind="stable")


def runs(sizes: Sequence[int], most: int) -> list[range]:
    """Consecutive places in `sizes`, in runs that add up to `most` or less where they can."""
    found, start, total = [], 0, 0
    for at, size in enumerate(sizes):
        if total + size > most and at > start:
            found.append(range(start, at))
            start, total = at, 0
        total += size
    return [*found, range(start, len(sizes))]
