"""Principal components of downsampled strips (Cui section 2, equation 1)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from collarette.core.errors import InputError

Vectors = NDArray[np.float32]

SHRINK = 4
"""Cells of a strip, each way, to one cell of the coarse strip that the components describe."""


@dataclass(frozen=True, eq=False)
class Basis:
    """Orthonormal `components`, one a row and the largest first, about a `mean`.

    `variances` holds each one's mean squared coefficient, and `explained` their share of the total.
    """

    mean: Vectors
    components: Vectors
    variances: Vectors
    explained: float


def downsample(strips: NDArray[np.uint8] | Vectors) -> Vectors:
    """The paper's I_k: n x rows x columns strips, averaged in blocks, as n vectors."""
    count, rows, columns = strips.shape
    bands = strips.reshape(count, rows // SHRINK, SHRINK, columns).sum(axis=2, dtype=np.float32)
    blocks = sum(bands[:, :, offset::SHRINK] for offset in range(SHRINK))
    return np.reshape(blocks, (count, -1)) / np.float32(SHRINK**2)


def fit(vectors: Vectors, components: int, centred: bool) -> Basis:
    """The leading eigenvectors of S. Equation 1 is the form that is not `centred`.

    Where the vectors span fewer than `components` dimensions, the basis has only that many.
    """
    if not len(vectors):
        raise InputError("Principal components need at least one image.")
    mean = vectors.mean(axis=0) if centred else np.zeros(vectors.shape[1], np.float32)
    data = (vectors - mean).astype(np.float64)
    wide = len(data) < data.shape[1]  # the smaller of the two products has the same eigenvalues
    values, axes = np.linalg.eigh(data @ data.T if wide else data.T @ data)
    kept = np.argsort(-values)[:components]
    kept = kept[values[kept] > 1e-10 * np.square(vectors, dtype=np.float64).sum()]
    rows = axes[:, kept].T
    if wide:
        rows = rows @ data / np.sqrt(values[kept])[:, None]
    rows *= np.sign(rows[np.arange(len(rows)), np.abs(rows).argmax(axis=1)])[:, None]
    variances = (values[kept] / len(data)).astype(np.float32)
    explained = float(values[kept].sum() / values.sum()) if len(kept) else 0.0
    return Basis(mean, rows.astype(np.float32), variances, explained)


def project(basis: Basis, vectors: Vectors) -> Vectors:
    """The coefficients of each vector."""
    return (vectors - basis.mean) @ basis.components.T


def reconstruct(basis: Basis, coefficients: Vectors) -> Vectors:
    """The vector that each row of coefficients stands for."""
    return basis.mean + coefficients @ basis.components
