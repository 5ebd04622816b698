import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from collarette.core.analysis import differences, published, strongest_offsets
from collarette.core.analysis.lattice import Lattice, of_texture

WAYS = [differences.by_transform, differences.by_counting]


def brute_force(lattice, offsets):
    rows, columns = lattice.values.shape
    counts = np.zeros((len(offsets), 2 * lattice.levels - 1), int)
    for family, (down, across) in enumerate(offsets):
        for row, column in np.argwhere(lattice.clear):
            y, x = row + down, column + across
            if lattice.torus:
                y, x = y % rows, x % columns
            if 0 <= y < rows and 0 <= x < columns and lattice.clear[y, x]:
                difference = int(lattice.values[y, x]) - int(lattice.values[row, column])
                counts[family, difference + lattice.levels - 1] += 1
    return counts


def noise(shape, levels, torus=True, covered=0.0, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.integers(levels, size=shape, dtype=np.uint8)
    return Lattice(values, rng.random(shape) >= covered, levels, torus)


@pytest.mark.parametrize("way", WAYS)
@given(
    shape=st.tuples(st.integers(2, 9), st.integers(2, 12)),
    levels=st.sampled_from([2, 3, 16, 256]),
    torus=st.booleans(),
    covered=st.sampled_from([0, 0.3, 1]),
)
def test_histograms_equal_a_brute_force_count(way, shape, levels, torus, covered):
    lattice = noise(shape, levels, torus, covered)
    offsets = lattice.families()
    assert np.array_equal(way(lattice, offsets), brute_force(lattice, offsets))


@pytest.mark.parametrize("levels", [2, 16, 256])
def test_all_4500_histograms_of_a_strip_are_exact(levels):
    lattice = noise((25, 360), levels, covered=0.1)
    offsets = lattice.families()
    transformed, counted = (way(lattice, offsets) for way in WAYS)
    assert np.array_equal(transformed, counted)
    assert np.array_equal(counted[::899], brute_force(lattice, offsets[::899]))


@pytest.mark.parametrize("side", [310, 600])
def test_a_large_and_nearly_flat_texture_is_counted_exactly(side):
    lattice = noise((side, side), 2, torus=False)
    lattice.values[5:] = 1
    offsets = lattice.families()
    counted = differences.by_counting(lattice, offsets[::50])
    assert np.array_equal(differences.by_transform(lattice, offsets)[::50], counted)


@given(st.tuples(st.integers(2, 12), st.integers(2, 12)))
def test_families_hold_each_offset_of_a_torus_once_up_to_sign(shape):
    offsets = noise(shape, 2).families()
    pairs = {frozenset([tuple(offset % shape), tuple(-offset % shape)]) for offset in offsets}
    assert len(pairs) == len(offsets)
    assert set().union(*pairs) == set(np.ndindex(shape)) - {(0, 0)}


def test_a_strip_has_4500_families_of_which_450_are_kept():
    ranking = published.rank(noise((25, 360), 16))
    assert (len(ranking.offsets), len(ranking.kept)) == (4500, 450)
    assert ranking.offsets[:2].tolist() == [[0, 1], [0, 2]]
    assert ranking.peaks[ranking.kept].min() >= np.delete(ranking.peaks, ranking.kept).max()


def test_the_periods_of_a_texture_are_its_strongest_cliques():
    rng = np.random.default_rng(1)
    tiled = np.tile(rng.uniform(30, 220, (7, 11)), (15, 10))[:100, :100]
    pixels = rng.normal(tiled, 5).astype(np.uint8)
    ranking = published.rank(of_texture(pixels).quantized(16))
    periods = {(down, across) for down, across in ranking.offsets if down % 7 == across % 11 == 0}
    assert set(map(tuple, ranking.offsets[ranking.kept[: len(periods)]])) == periods

    nearest = strongest_offsets(pixels, np.ones(pixels.shape, bool), reach=12, count=4)
    assert set(map(tuple, nearest)) == {(0, 11), (7, 0), (7, 11), (7, -11)}
