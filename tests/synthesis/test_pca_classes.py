import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from collarette.core.synthesis.pca import basis, classes

seeds = st.integers(0, 2**32)


@pytest.fixture(scope="module")
def vectors():
    strips = np.random.default_rng(0).integers(60, 200, (12, 64, 512), np.uint8)
    assert basis.downsample(strips)[3, 129] == strips[3, 4:8, 4:8].mean()
    return basis.downsample(strips)


@pytest.mark.parametrize("centred", [False, True])
def test_components_are_the_leading_eigenvectors_of_equation_1(vectors, centred):
    fitted = basis.fit(vectors, 5, centred)
    data = vectors.astype(float) - (vectors.mean(axis=0) if centred else 0)
    _, sizes, axes = np.linalg.svd(data, full_matrices=False)
    assert np.allclose(np.abs(fitted.components @ axes[:5].T), np.eye(5), atol=1e-3)
    assert fitted.explained == pytest.approx(np.square(sizes[:5]).sum() / np.square(sizes).sum())


def test_a_full_basis_stops_at_the_rank_and_rebuilds_its_vectors(vectors):
    fitted = basis.fit(vectors, 75, centred=True)
    assert len(fitted.components) == 11
    assert np.allclose(
        basis.reconstruct(fitted, basis.project(fitted, vectors)), vectors, atol=0.01
    )


def test_the_turned_basis_is_that_of_every_rotation_and_mirror_image(vectors):
    strips = vectors[:2].reshape(2, *basis.COARSE)
    turns = [np.roll(s, turn, axis=2) for s in (strips, strips[:, :, ::-1]) for turn in range(128)]
    every = np.reshape(turns, (512, -1))
    fast, plain = basis.fit_turned(vectors[:2], 30), basis.fit(every, 30, centred=True)
    assert np.allclose(fast.components @ fast.components.T, np.eye(30), atol=1e-5)
    assert np.allclose(fast.variances, plain.variances, rtol=1e-4)
    assert np.allclose(basis.project(fast, every).var(axis=0), plain.variances, rtol=1e-3)


def test_capacity_is_equation_2():
    grid = classes.Grid(np.array([0.0, -5, 1]), np.array([25.0, 15, 4]))
    assert grid.capacity(10) == 3 * 2 * 1
    assert grid.capacity(grid.widest_spacing(100)) >= 100
    assert grid.capacity(1.001 * grid.widest_spacing(100)) < 100


@given(st.lists(st.floats(0.1, 4), min_size=1, max_size=4), st.floats(0.9, 3), seeds)
def test_every_cell_of_a_grid_keeps_its_distance_within_the_bounds(widths, spacing, seed):
    rng = np.random.default_rng(seed)
    grid = classes.Grid(-np.ones(len(widths)), np.array(widths) - 1)
    centres = np.array([grid.centre(cell, spacing, rng) for cell in range(grid.capacity(spacing))])
    assert (pdist(centres) >= spacing - 1e-9).all()
    assert ((centres >= grid.low) & (centres <= grid.high + 1e-9)).all()


@given(st.integers(2, 14), st.integers(1, 9), seeds)
def test_a_sign_code_is_exactly_as_far_apart_as_it_says(components, bits, seed):
    rng = np.random.default_rng(seed)
    deviations = rng.uniform(1, 5, components)
    code = classes.search_code(deviations, classes.LEAST_SIZE * deviations, rng)
    spacing = code.widest_spacing(2**bits)
    count = min(code.capacity(spacing), 2**11)
    least = pdist([code.centre(cell, spacing, rng) for cell in range(count)]).min()
    assert count >= min(2**bits, 2 ** len(code.words))
    assert spacing <= least < 1.02 * spacing


@given(st.integers(1, 200), seeds)
def test_shuffle_is_a_permutation(capacity, seed):
    cells = [classes.shuffle(n, capacity, np.random.default_rng(seed)) for n in range(capacity)]
    assert sorted(cells) == list(range(capacity))


@given(st.floats(0.01, 100), st.floats(0.01, 100), seeds)
def test_a_sample_is_within_delta_on_each_axis_and_within_t_in_all(threshold, delta, seed):
    offset = classes.scatter(75, threshold, delta, np.random.default_rng(seed))
    assert 0 < np.abs(offset).max() <= delta
    assert np.linalg.norm(offset) <= threshold * (1 + 1e-9)
