import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from collarette.core import periodic
from collarette.core.eye import CLEAR, COVERED
from collarette.core.synthesis import anatomy
from collarette.core.synthesis.lighting import flatten

ALL_CLEAR = np.full((64, 512), CLEAR, np.uint8)


@pytest.fixture(scope="module")
def strip():
    return anatomy.examples(0, 1).pixels[0]


def test_a_lamp_to_one_side_is_removed_and_the_tissue_stays(strip):
    lamp = 0.8 + 0.2 * np.cos(np.arange(512) * 2 * np.pi / 512 + 1)
    lit = np.rint(strip * lamp).astype(np.uint8)
    flat, tissue = flatten(lit, ALL_CLEAR), strip / strip.mean()
    assert (lit / lit.mean() - tissue).std() > 0.15
    assert (flat - flatten(strip, ALL_CLEAR)).std() < 0.01
    assert np.corrcoef(flat.ravel(), tissue.ravel())[0, 1] > 0.95
    assert np.allclose(flat.mean(axis=1), tissue.mean(axis=1), atol=0.01)


def test_what_is_masked_has_no_effect(strip):
    mask = ALL_CLEAR.copy()
    mask[30:, 300:450], mask[10:14, 40:50], mask[60:] = 0, COVERED, 0
    assert np.array_equal(flatten(np.where(mask == CLEAR, strip, 255), mask), flatten(strip, mask))


@given(st.integers(0, 255), st.sampled_from([0, 0.0001, 0.3, 1]), st.integers(0, 99))
def test_any_strip_and_mask_give_a_positive_texture_of_mean_one(brightest, share, seed):
    rng = np.random.default_rng(seed)
    pixels = rng.integers(0, brightest + 1, (64, 512), np.uint8)
    flat = flatten(pixels, ALL_CLEAR * (rng.random((64, 512)) < share))
    assert flat.dtype == np.float32
    assert flat.min() > 0
    assert flat.mean() == pytest.approx(1, abs=1e-3)


@given(st.integers(1, 31))
def test_blurring_and_enlarging_have_no_first_column(turn):
    field = np.random.default_rng(0).random((8, 32), np.float32)
    turned = np.roll(field, turn, axis=1)
    blurred, large = periodic.blur(field, 1, 2), periodic.enlarge(field, (16, 128))
    assert np.allclose(periodic.blur(turned, 1, 2), np.roll(blurred, turn, axis=1), atol=1e-5)
    assert np.allclose(periodic.enlarge(turned, (16, 128)), np.roll(large, 4 * turn, 1), atol=1e-4)
