"""The thesis's synthesis: each pixel is copied from where its neighbourhood fits best (3.2)."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from collarette.core.analysis.lattice import Offsets
from collarette.core.compiled import kernel
from collarette.core.eye import Plane
from collarette.core.synthesis.mrf import tree, weighting
from collarette.core.synthesis.mrf.neighbourhoods import Neighbourhood


def synthesize(
    primitives: Sequence[Plane],
    weights: NDArray[np.float64],
    neighbourhoods: Sequence[Neighbourhood],
    iterations: int,
    tree_depth: int,
    rng: np.random.Generator,
) -> Plane:
    """Turn noise into a texture of the weights' size, from the coarsest resolution to the finest.

    There is a neighbourhood for each resolution, finest first. A `tree_depth` of 0 searches
    exhaustively. The texture and the primitives are both toruses (3.2.1.2).
    """
    pyramids = [_pyramid(primitive, len(neighbourhoods)) for primitive in primitives]
    coarser = np.zeros((1, 1), np.float32)  # the coarsest level has no neighbours in it
    for level, near in reversed(list(enumerate(neighbourhoods))):
        vectors = np.vstack(
            [_vectors(planes[level], planes[level + 1], near) for planes in pyramids]
        )
        values = np.concatenate([planes[level].ravel() for planes in pyramids])
        forest = tree.grow(vectors, [planes[level].size for planes in pyramids], tree_depth)
        vectors, values = vectors[forest.order], values[forest.order]
        chances = weights[:, :: 1 << level, :: 1 << level]
        texture = rng.choice(values, chances.shape[1:])
        for _ in range(iterations):
            roots = weighting.choose(chances, rng)
            search = forest.spans, forest.children, forest.centroids, vectors, values
            _scan(texture, coarser, near.causal, near.coarser, roots, *search)
        coarser = texture
    return coarser


def _pyramid(primitive: Plane, levels: int) -> list[Plane]:
    """The Gaussian pyramid (3.2.2), with one spare level as the coarsest one's parent."""
    pyramid = [primitive]
    for _ in range(levels):
        pyramid.append(np.asarray(cv2.pyrDown(pyramid[-1]), np.float32))
    return pyramid


def _vectors(plane: Plane, coarser: Plane, near: Neighbourhood) -> Plane:
    """The neighbourhood of every pixel, one to a row (figure 3.4)."""
    y, x = np.indices(plane.shape).reshape(2, -1, 1)

    def gather(values: Plane, halvings: int, offsets: Offsets) -> Plane:
        rows, columns = values.shape
        down, across = offsets.T
        return values[((y >> halvings) + down) % rows, ((x >> halvings) + across) % columns]

    return np.hstack([gather(plane, 0, near.causal), gather(coarser, 1, near.coarser)])


@kernel
def _nearest(vectors: Plane, start: int, end: int, query: Plane) -> int:
    """The row, from start to end, at the least Euclidean distance (equation 3.2)."""
    best, least = start, np.float32(np.inf)
    for row in range(start, end):
        distance = np.float32(0)
        for i in range(len(query)):
            gap = vectors[row, i] - query[i]
            distance += gap * gap
        if distance < least:
            best, least = row, distance
    return best


@kernel
def _scan(
    texture: Plane,
    coarser: Plane,
    causal: Offsets,
    above: Offsets,
    roots: NDArray[np.int64],
    spans: NDArray[np.int64],
    children: NDArray[np.int64],
    centroids: Plane,
    vectors: Plane,
    values: Plane,
) -> None:
    """One raster scan (equation 3.1). Sides are powers of two, so that `&` wraps an index.

    The thesis searches every primitive and then draws one. Drawing first gives the same pixel.
    """
    rows, columns = texture.shape
    query = np.empty(vectors.shape[1], np.float32)
    for y in range(rows):
        for x in range(columns):
            for i in range(len(causal)):
                query[i] = texture[
                    (y + causal[i, 0]) & (rows - 1), (x + causal[i, 1]) & (columns - 1)
                ]
            for i in range(len(above)):
                row, column = y // 2 + above[i, 0], x // 2 + above[i, 1]
                query[len(causal) + i] = coarser[row & (rows // 2 - 1), column & (columns // 2 - 1)]
            node = roots[y, x]
            while children[node]:
                node = _nearest(centroids, children[node], children[node] + 2, query)
            texture[y, x] = values[_nearest(vectors, spans[node, 0], spans[node, 1], query)]
