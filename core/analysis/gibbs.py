"""Gimel'farb's Gibbs model with multiple pairwise interactions (thesis 2.1, 2.3 and 2.4).

A lattice's probability is proportional to exp of the sum, over the families and their pairs, of
the family's potential for the pair's grey-level difference (equation 2.6).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from collarette.core.analysis.differences import histograms, shares
from collarette.core.analysis.lattice import Lattice, Offsets
from collarette.core.compiled import kernel
from collarette.core.eye import Floats, Grey

_STEP = 0.25  # of the first correction: larger steps arrive sooner, and overshoot
_HALF_STEP_AFTER = 60  # sweeps
_RARE = 0.02  # added to a difference's share, so that rare ones get no wild corrections


@dataclass(frozen=True, eq=False)
class Model:
    """`potentials` is families x (2 levels - 1), laid out as histograms are, each row of mean 0."""

    offsets: Offsets
    potentials: NDArray[np.float64]

    @property
    def levels(self) -> int:
        """The number of grey levels."""
        return (self.potentials.shape[1] + 1) // 2


def interaction_map(lattice: Lattice, offsets: Offsets) -> NDArray[np.float64]:
    """Each family's Gibbs energy under the first estimate, less that of independent cells.

    Without the subtraction, a family whose cells tend to differ would rank below an idle one.
    """
    density, departure = _statistics(lattice, offsets)
    return (density**2 * departure**2).sum(axis=1)


def strongest(energies: Floats, count: int) -> NDArray[np.int64]:
    """The choice of families: the numbers of the `count` highest energies, highest first."""
    return np.argsort(-energies, kind="stable")[:count]


def strongest_offsets(
    pixels: Floats | Grey, clear: NDArray[np.bool_], reach: int, count: int
) -> Offsets:
    """The strongest families within `reach` of one texture, or of n x rows x columns of them.

    Brightness may be on any scale. Each offset points down, or to the right along its row.
    """
    shape = (-1, *pixels.shape[-2:])
    energies = []
    for texture, usable in zip(pixels.reshape(shape), clear.reshape(shape), strict=True):
        edges = np.quantile(texture[usable] if usable.any() else 0, np.arange(1, 16) / 16)
        lattice = Lattice(np.searchsorted(edges, texture).astype(np.uint8), usable, 16, torus=False)
        offsets = lattice.families(reach)
        energies.append(interaction_map(lattice, offsets))
    return offsets[strongest(np.sum(energies, axis=0), count)]


def first_estimate(lattice: Lattice, offsets: Offsets) -> Model:
    """Potentials proportional to each histogram's departure from that of independent cells.

    The factor maximizes the likelihood's second-order expansion about the independent field.
    """
    density, departure = _statistics(lattice, offsets)
    chance = _independent(lattice.levels)
    slope = (density**2 * departure**2).sum()
    curvature = density[:, 0] ** 3 @ (departure**2 @ chance - (departure @ chance) ** 2)
    return Model(offsets, (slope / curvature if curvature else 0) * density * departure)


def refine(
    model: Model, lattice: Lattice, shape: tuple[int, int], sweeps: int, rng: np.random.Generator
) -> tuple[Model, Lattice]:
    """Stochastic relaxation: the refined model, and the sample of `shape` that it ends on.

    After each sweep the potentials move by a shrinking multiple of the training histograms minus
    the sample's. The model is the mean over the later half of the sweeps.
    """
    wanted = shares(histograms(lattice, model.offsets))
    # Families pull together, so each takes a smaller step the more of them there are.
    steps = _STEP / np.sqrt(len(wanted)) / (wanted + _RARE)
    # The first estimate takes families as unrelated. In full, it would freeze the sample flat.
    potentials, total = model.potentials / len(wanted), np.zeros_like(model.potentials)
    field = _noise(model.levels, shape, rng)
    for sweep in range(sweeps):
        _relax(field, Model(model.offsets, potentials), rng)
        error = wanted - shares(histograms(field, model.offsets))
        potentials += steps * error / (1 + sweep / _HALF_STEP_AFTER)
        if sweep >= sweeps // 2:
            total += potentials
    mean = total / (sweeps - sweeps // 2)
    return Model(model.offsets, mean - mean.mean(axis=1, keepdims=True)), field


def sample(model: Model, shape: tuple[int, int], sweeps: int, rng: np.random.Generator) -> Lattice:
    """A torus drawn from the model by Gibbs sampling, starting from noise."""
    field = _noise(model.levels, shape, rng)
    for _ in range(sweeps):
        _relax(field, model, rng)
    return field


def misfit(one: Lattice, other: Lattice, offsets: Offsets) -> float:
    """The share of pairs by which two lattices' histograms differ, averaged over the families."""
    gaps = shares(histograms(one, offsets)) - shares(histograms(other, offsets))
    return float(np.abs(gaps).sum(axis=1).mean() / 2)


def _independent(levels: int) -> Floats:
    return (levels - np.abs(np.arange(1 - levels, levels))) / levels**2


def _statistics(lattice: Lattice, offsets: Offsets) -> tuple[Floats, Floats]:
    """Each family's pairs per cell, and its histogram less an independent field's."""
    counts = histograms(lattice, offsets)
    density = counts.sum(axis=1, keepdims=True) / max(lattice.clear.sum(), 1)
    return density, shares(counts) - _independent(lattice.levels)


def _noise(levels: int, shape: tuple[int, int], rng: np.random.Generator) -> Lattice:
    return Lattice(rng.integers(levels, size=shape, dtype=np.uint8), np.ones(shape, bool), levels)


def _relax(field: Lattice, model: Model, rng: np.random.Generator) -> None:
    """Redraw every cell once, in place, given its neighbours."""
    values = np.arange(model.levels)
    difference = values[:, None] - values + model.levels - 1  # [neighbour's value, cell's value]
    tables = np.concatenate([model.potentials[:, difference], model.potentials[:, difference.T]])
    neighbours = np.concatenate([model.offsets, -model.offsets]) % field.values.shape
    chances = rng.random(field.values.shape)
    _sweep(field.values, neighbours, np.ascontiguousarray(tables, np.float32), chances)


@kernel
def _sweep(values: Grey, neighbours: Offsets, tables: np.ndarray, chances: np.ndarray) -> None:
    rows, columns = values.shape
    levels = tables.shape[1]
    odds = np.empty(levels, np.float32)
    for row in range(rows):
        for column in range(columns):
            odds[:] = 0
            for family in range(len(neighbours)):
                y, x = row + neighbours[family, 0], column + neighbours[family, 1]
                other = values[y - rows if y >= rows else y, x - columns if x >= columns else x]
                for level in range(levels):
                    odds[level] += tables[family, other, level]
            highest, total = odds[0], np.float32(0)
            for level in range(levels):
                highest = max(highest, odds[level])
            for level in range(levels):
                total += np.exp(odds[level] - highest)
                odds[level] = total
            level = 0
            while level < levels - 1 and odds[level] < chances[row, column] * total:
                level += 1
            values[row, column] = level
