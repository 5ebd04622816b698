"""The discriminative interaction structure: how an iris's cliques depart from the population's.

The published ranking mostly says that near cells are alike, which is true of every iris. Here the
strip is cut to its detail, and the nearest families are left out. Over the population the rest
join unrelated cells: light meets light as often as it meets dark. The reference is that formula,
so it needs no users and never changes. An iris is not the same at every radius, so each family is
counted in ZONES rings. Every count goes all round, so rotation does not change it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from collarette.core.analysis.details import COLUMNS, ROWS, Detail
from collarette.core.eye import Plane

ZONES = 8
KEPT = 450
"""Cliques listed for a user: as many as the thesis keeps."""

_STREAK = 2  # columns within which every iris is alike from row to row
_RIPPLE = (2, 8)  # rows and columns within which the band-pass relates the cells of every iris
_FARTHEST = 48  # columns: further cliques are thrown by a pupil that is off centre
_STEP = 2  # rows and columns between families: closer ones repeat each other
_DOWN = np.arange(0, 16, _STEP)
_ACROSS = np.arange(-_FARTHEST, _FARTHEST + 1, _STEP)
_OUTER_TRUST = 0.5  # of the limbus against the pupil: it is fainter, and more often covered
_ROW_TRUST = np.linspace(1, _OUTER_TRUST, ROWS, dtype=np.float32)[:, None]


def _zone_weights() -> Plane:
    """down x zone x row: how far a pair that starts in a row belongs to a zone, by its middle."""
    rows = np.arange(ROWS)
    place = (rows + _DOWN[:, None, None] / 2 + 0.5) * ZONES / ROWS - 0.5
    weights = (1 - np.abs(place.clip(0, ZONES - 1) - np.arange(ZONES)[:, None])).clip(0)
    return (weights * (rows + _DOWN[:, None, None] < ROWS)).astype(np.float32)


_WEIGHTS = _zone_weights()
_GRID = np.meshgrid(_DOWN, np.arange(ZONES), _ACROSS, indexing="ij")
_COUNTED = (
    (np.abs(_GRID[2]) > np.where(_GRID[0] <= _RIPPLE[0], _RIPPLE[1], _STREAK))
    & ((_GRID[0] > 0) | (_GRID[2] > 0))
    & (_WEIGHTS.sum(axis=2, keepdims=True) >= 1)
)
FAMILIES = np.column_stack([_GRID[axis][_COUNTED] for axis in (1, 0, 2)])
"""The zone (0 at the pupil), rows down and columns across of each family, in cells of a detail."""
_REACH_TRUST = 1 - np.abs(FAMILIES[:, 2]).astype(np.float32) / (COLUMNS / 2)


@dataclass(frozen=True, eq=False)
class Cliques:
    """The strongest families, strongest first, as row numbers of FAMILIES.

    `potentials` is n x 3: the first estimate for two grey levels, for differences -1, 0 and 1.
    """

    families: NDArray[np.int16]
    strengths: Plane
    potentials: Plane

    def listed(self) -> list[dict[str, object]]:
        """Each clique as plain data."""
        numbers = (np.round(a.astype(float), 3).tolist() for a in (self.strengths, self.potentials))
        return [
            {"zone": zone, "offset": offset, "strength": strength, "potentials": potentials}
            for (zone, *offset), strength, potentials in zip(
                FAMILIES[self.families].tolist(), *numbers, strict=True
            )
        ]


def strengths_of(details: Sequence[Detail]) -> Plane:
    """Each family's departure from the population, over images of one eye, scaled to an sd of 1.

    It is positive where the family's cells are more alike than in the population.
    """
    total = np.zeros(len(FAMILIES), np.float32)
    for detail in details:
        spectra = _pair_spectra(detail.values * _ROW_TRUST)
        # The root keeps one strong ripple from speaking for every family.
        total += _standardized(_by_family(spectra / np.sqrt(np.abs(spectra) + 1e-6)) * _REACH_TRUST)
    return _standardized(total)


def cliques_of(details: Sequence[Detail], strengths: Plane) -> Cliques:
    """The KEPT strongest families, with potentials from their histograms of light and dark."""
    kept = np.argsort(-np.abs(strengths), kind="stable")[:KEPT]
    lead, pairs = np.zeros((2, KEPT), np.float32)
    for detail in details:
        lead += _by_family(_pair_spectra(np.sign(detail.values) * detail.seen))[kept]
        pairs += _by_family(_pair_spectra(detail.seen))[kept]
    # The log odds that a pair is alike. Light and dark are equally common, so -1 is as likely as 1.
    odds = 2 * np.arctanh(lead / (pairs + 1))
    potentials = np.outer(odds, (-1 / 3, 2 / 3, -1 / 3)).astype(np.float32)
    return Cliques(kept.astype(np.int16), strengths[kept], potentials)


def _pair_spectra(field: Plane) -> NDArray[np.complex64]:
    """down x zone x frequency: the transform, along columns, of the sums of pairs' products."""
    rows = fft.rfft(field)
    return _WEIGHTS @ (rows.conj() * rows.take(np.arange(ROWS) + _DOWN[:, None], 0, mode="clip"))


def _by_family(spectra: NDArray[np.complexfloating]) -> Plane:
    return fft.irfft(spectra)[..., _ACROSS][_COUNTED]


def _standardized(values: Plane) -> Plane:
    return values / (np.sqrt(np.mean(values**2)) + np.float32(1e-12))
