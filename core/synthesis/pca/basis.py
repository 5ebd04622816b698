"""Principal components of downsampled strips (Cui section 2, equation 1)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from collarette.core.errors import InputError
from collarette.core.periodic import enlarge
from collarette.core.strip_size import STRIP_COLUMNS, STRIP_ROWS

Vectors = NDArray[np.float32]

SHRINK = 4
"""Cells of a strip, each way, to one cell of the coarse strip that the components describe."""
COARSE = (STRIP_ROWS // SHRINK, STRIP_COLUMNS // SHRINK)
NEGLIGIBLE = 1e-10
"""The share of the vectors' energy under which an eigenvalue is only rounding error."""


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


def upsample(vector: Vectors) -> Vectors:
    """One coarse vector, interpolated to the size of a strip."""
    return enlarge(vector.reshape(COARSE), (STRIP_ROWS, STRIP_COLUMNS))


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
    kept = kept[values[kept] > NEGLIGIBLE * np.square(vectors, dtype=np.float64).sum()]
    rows = axes[:, kept].T
    if wide:
        rows = rows @ data / np.sqrt(values[kept])[:, None]
    rows *= np.sign(rows[np.arange(len(rows)), np.abs(rows).argmax(axis=1)])[:, None]
    variances = (values[kept] / len(data)).astype(np.float32)
    explained = float(values[kept].sum() / values.sum()) if len(kept) else 0.0
    return Basis(mean, rows.astype(np.float32), variances, explained)


def fit_turned(vectors: Vectors, components: int) -> Basis:
    """The centred basis of the vectors together with all their rotations and mirror images.

    The covariance of that set is the same at every angle, so each eigenvector is a radial profile
    times a wave round the iris. Such a basis holds no training eye, and no trace of the lids.
    """
    rows, columns = COARSE
    strips = vectors.reshape(-1, rows, columns).astype(np.float64)
    profile = strips.mean(axis=(0, 2))
    spectra = np.fft.rfft(strips - profile[:, None], norm="ortho").transpose(2, 1, 0)
    values, profiles = np.linalg.eigh((spectra @ spectra.conj().mT).real / len(strips))
    profiles *= np.where(profiles.sum(axis=1, keepdims=True) < 0, -1, 1)

    cycles = np.concatenate([np.arange(columns // 2 + 1), np.arange(1, columns // 2)])
    phases = np.outer(cycles, np.arange(columns)) * (2 * np.pi / columns)
    waves = np.concatenate([np.cos(phases[: columns // 2 + 1]), np.sin(phases[columns // 2 + 1 :])])
    waves /= np.linalg.norm(waves, axis=1, keepdims=True)

    values = values[cycles].ravel()
    kept = np.argsort(-values, kind="stable")[:components]
    kept = kept[values[kept] > NEGLIGIBLE * np.square(strips).sum() / len(strips)]
    wave, radial = np.divmod(kept, rows)
    axes = profiles[cycles[wave], :, radial][:, :, None] * waves[wave][:, None, :]
    return Basis(
        np.repeat(profile, columns).astype(np.float32),
        axes.reshape(len(kept), rows * columns).astype(np.float32),
        values[kept].astype(np.float32),
        float(values[kept].sum() / values.sum()) if len(kept) else 0.0,
    )


def project(basis: Basis, vectors: Vectors) -> Vectors:
    """The coefficients of each vector."""
    return (vectors - basis.mean) @ basis.components.T


def reconstruct(basis: Basis, coefficients: Vectors) -> Vectors:
    """The vector that each row of coefficients stands for."""
    return basis.mean + coefficients @ basis.components
