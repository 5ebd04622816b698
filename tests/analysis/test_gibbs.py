import itertools

import numpy as np
import pytest

from collarette.core.analysis import differences, gibbs
from collarette.core.analysis.lattice import Lattice, window

OFFSETS = np.array([[0, 1], [3, -2], [1, 6]])
POTENTIALS = np.array(
    [
        [-0.6, -0.3, 0.2, 0.7, 0.2, -0.3, -0.6],  # likes equal levels
        [0.5, 0.2, -0.2, -0.5, -0.2, 0.2, 0.5],  # likes contrast
        [-0.2, -0.4, -0.3, 0.0, 0.7, 0.3, -0.2],  # likes one step up
    ]
)


def rng(seed=0):
    return np.random.default_rng(seed)


@pytest.fixture(scope="module")
def texture():
    return gibbs.sample(gibbs.Model(OFFSETS, POTENTIALS), (160, 160), 60, rng())


def test_the_sampler_draws_from_the_gibbs_distribution():
    """Rows of three cells are independent, and small enough to enumerate."""
    potentials = np.array([-0.5, 0.1, 0.6, -0.3, 0.4])
    rows = np.array(list(itertools.product(range(3), repeat=3)))
    odds = np.exp(potentials[np.roll(rows, -1, axis=1) - rows + 2].sum(axis=1))
    model = gibbs.Model(np.array([[0, 1]]), potentials[None])
    drawn = gibbs.sample(model, (40_000, 3), 15, rng()).values @ [9, 3, 1]
    assert np.bincount(drawn) / len(drawn) == pytest.approx(odds / odds.sum(), abs=0.005)


def test_the_true_families_are_chosen():
    texture = gibbs.sample(gibbs.Model(OFFSETS, 0.4 * POTENTIALS), (128, 128), 30, rng())
    offsets = window(8, 8)
    chosen = offsets[gibbs.strongest(gibbs.interaction_map(texture, offsets), 3)]
    assert sorted(chosen.tolist()) == sorted(OFFSETS.tolist())


def test_refinement_recovers_known_potentials(texture):
    first = gibbs.first_estimate(texture, OFFSETS)
    refined, sample = gibbs.refine(first, texture, (96, 96), 300, rng(1))
    # Round a torus a family's differences sum to 0, so a slope in its potentials has no effect.
    trend = np.vander(np.arange(-3, 4), 2)
    untilted = np.eye(7) - trend @ np.linalg.pinv(trend)
    first_error, error = (
        np.abs((model.potentials - POTENTIALS) @ untilted).max() for model in (first, refined)
    )
    assert error < 0.06 < first_error
    assert gibbs.misfit(texture, sample, OFFSETS) < 0.02
    assert gibbs.misfit(texture, gibbs.sample(refined, (96, 96), 60, rng(2)), OFFSETS) < 0.03
    assert gibbs.misfit(texture, gibbs.sample(refined, (96, 96), 0, rng()), OFFSETS) > 0.1


def test_the_first_estimate_is_near_weak_potentials():
    weak = gibbs.Model(OFFSETS[:1], 0.15 * np.array([[-1.0, 1, -1]]))
    estimate = gibbs.first_estimate(gibbs.sample(weak, (300, 300), 20, rng()), OFFSETS[:1])
    ((below, equal, above),) = estimate.potentials
    assert equal - (below + above) / 2 == pytest.approx(0.3, rel=0.1)


def test_independent_cells_do_not_interact():
    values = rng().integers(256, size=(100, 100), dtype=np.uint8) // 3 + 50
    lattice = Lattice(values, np.ones(values.shape, bool)).equalized(8)
    assert np.abs(gibbs.interaction_map(lattice, window(5, 5))).max() < 0.001
    assert (differences.histograms(lattice, OFFSETS).sum(axis=1) == values.size).all()
