import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from collarette.core import matching
from collarette.core.eye import CLEAR, Strip
from collarette.core.synthesis import anatomy
from collarette.core.synthesis.anatomy.canvas import COLUMNS, ROWS, SCALE
from collarette.core.synthesis.anatomy.hollows import Hollows, carve

DARK_INSIDE = {-0.1: 0, 0.1: -1}


@pytest.fixture(scope="module")
def textures():
    return np.array([anatomy.draw(np.random.default_rng(seed)).values for seed in range(100)])


def openings(*across):
    ones = np.ones(len(across))
    group = Hollows(np.array(across), 30 * ones, 6 * ones, 8 * ones, 0 * ones, 0 * ones, ones)
    return carve([group], np.zeros((ROWS, COLUMNS), np.float32), 2, DARK_INSIDE)[0]


@given(st.integers(0, 2**64))
def test_a_texture_is_relative_brightness_and_follows_from_its_seed(seed):
    texture, again = (anatomy.draw(np.random.default_rng(seed)) for _ in range(2))
    values = texture.values
    assert values.dtype == np.float32
    assert values.shape[1] == 8 * values.shape[0]
    assert values.mean() == pytest.approx(1, abs=1e-4)
    assert 0 < values.min() < values.max() < 4
    assert not texture.photographed
    assert np.array_equal(values, again.values)


def test_no_angle_shows_a_seam(textures):
    steps = np.abs(textures - np.roll(textures, 1, axis=2)).mean(axis=(0, 1))
    assert steps.max() < 1.2 * np.median(steps)
    assert steps.min() > 0.8 * np.median(steps)


def test_eyes_share_nothing_but_a_radial_profile(textures):
    waves = textures - textures.mean(axis=2, keepdims=True)
    assert waves.mean(axis=0).std() < 1.15 * waves.std() / np.sqrt(len(waves))


def test_the_ruff_is_dark_and_the_pupillary_zone_is_the_roughest(textures):
    roughness = np.abs(np.diff(textures, axis=2)).mean(axis=(0, 2))
    assert textures[:, 0].mean() < 0.75
    assert roughness[ROWS // 6] > 1.8 * roughness[5 * ROWS // 6]


def test_eyes_range_from_smooth_to_deeply_crypted(textures):
    middle = textures[:, 3 * ROWS // 8 : 5 * ROWS // 8]
    holes = (middle < 0.88 * np.median(middle, axis=2, keepdims=True)).mean(axis=(1, 2))
    assert np.quantile(holes, 0.1) < 0.005
    assert np.quantile(holes, 0.95) > 0.05


def test_examples_are_clear_strips_of_eyes_that_do_not_match():
    examples = anatomy.examples(5, 40)
    assert examples.pixels.shape == (40, 64, 512)
    assert (examples.masks == CLEAR).all()
    assert np.array_equal(anatomy.examples(5, 3).pixels, examples.pixels[:3])
    strips = map(Strip, examples.pixels, examples.masks)
    codes = matching.stack(map(matching.encode, strips))
    assert matching.distances(codes, codes)[np.triu_indices(40, 1)].min() > matching.threshold(1e-6)


def test_an_opening_continues_across_three_oclock():
    assert np.allclose(np.roll(openings(0.0), round(100 * SCALE), axis=1), openings(100.0))


def test_a_strand_stands_between_openings_that_overlap():
    row = round(30 * SCALE)
    left, between, right = (round(across * SCALE) for across in (100, 104, 108))
    assert openings(100.0)[row, between] < -0.9
    both = openings(100.0, 108.0)[row]
    assert both[between] == 0
    assert max(both[left], both[right]) < -0.9
