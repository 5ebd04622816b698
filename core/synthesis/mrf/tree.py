"""Tree-structured vector quantization of primitives' neighbourhoods (thesis 3.2.4)."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

ROUNDS = 8
"""Rounds of 2-means at each node. More changes few vectors' sides."""


@dataclass(frozen=True, eq=False)
class Forest:
    """One binary tree for each primitive; node j is the root of primitive j.

    `order` lists the vectors, numbered through all primitives, so that those under a node are the
    run from `spans[node, 0]` to `spans[node, 1]`. `children` holds the first of a node's two
    children, or 0 at a leaf.
    """

    order: NDArray[np.int64]
    spans: NDArray[np.int64]
    children: NDArray[np.int64]
    centroids: NDArray[np.float32]


def grow(vectors: NDArray[np.float32], counts: Sequence[int], depth: int) -> Forest:
    """Split each primitive's run of `counts` vectors by 2-means, `depth` times over.

    At depth 0 each tree is one leaf, and a search of it is exhaustive.
    """
    order = np.arange(len(vectors))
    ends = np.cumsum(counts).tolist()
    nodes = [(end - count, end, depth) for end, count in zip(ends, counts, strict=True)]
    children, centroids = [], []
    for start, end, levels in nodes:  # the list grows as nodes are split
        members = vectors[order[start:end]]
        centroids.append(members.mean(axis=0))
        if levels == 0 or len(members) < 2:
            children.append(0)
            continue
        sides = _two_means(members)
        order[start:end] = order[start:end][np.argsort(sides, kind="stable")]
        middle = end - int(sides.sum())
        children.append(len(nodes))
        nodes += [(start, middle, levels - 1), (middle, end, levels - 1)]
    return Forest(order, np.array(nodes)[:, :2].copy(), np.array(children), np.array(centroids))


def _two_means(members: NDArray[np.float32]) -> NDArray[np.int32]:
    """0 or 1 for each vector. It starts from the darker and the brighter half, not at random."""
    sides = np.zeros((len(members), 1), np.int32)
    sides[np.argsort(members.sum(axis=1), kind="stable")[len(members) // 2 :]] = 1
    if not np.ptp(members, axis=0).any():
        return sides[:, 0]
    stop = (cv2.TERM_CRITERIA_MAX_ITER, ROUNDS, 0.0)
    _, found, _ = cv2.kmeans(members, 2, sides, stop, 1, cv2.KMEANS_USE_INITIAL_LABELS)
    return np.asarray(found, np.int32)[:, 0]
