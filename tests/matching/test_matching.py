import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from collarette.core import arrays, localization, matching
from collarette.core.errors import InputError
from collarette.core.eye import CLEAR, Strip
from collarette.core.synthesis import anatomy

OPEN = np.full((64, 512), CLEAR, np.uint8)
FULL = np.full(matching.COLUMNS, 2**32 - 1, np.uint32)


@pytest.fixture(scope="module")
def strangers():
    return anatomy.examples(1, 60).pixels


def code_of(pixels, mask=OPEN):
    return matching.encode(Strip(pixels, mask))


def random_codes(seed, count):
    words = np.random.default_rng(seed).integers(0, 2**32, (2, count, matching.COLUMNS), np.uint32)
    return matching.Codes(*words)


def test_images_of_one_eye_match_and_others_do_not(close_samples):
    eyes = (localization.localize(sample.eye.image) for sample in close_samples)
    codes = matching.stack(matching.encode(localization.unwrap(eye)) for eye in eyes)
    labels = np.array([sample.identity for sample in close_samples])
    matches = matching.distances(codes, codes) < matching.threshold(1e-6)
    assert (matches == (labels[:, None] == labels)).all()


@given(st.integers(-16, 16))
def test_a_rotation_is_found(strangers, columns):
    turned = np.roll(strangers[0], 2 * columns, axis=1)
    found = matching.compare(code_of(strangers[0]), code_of(turned))
    assert (found.shift, found.raw) == (columns, 0)


def test_the_search_reaches_as_far_as_asked(strangers):
    a, b = code_of(strangers[0]), code_of(np.roll(strangers[0], 202, axis=1))
    assert matching.distance(a, b) > 0.4
    assert matching.compare(a, b, degrees=180).shift == 101
    assert matching.compare(a, b, degrees=0).shift == 0


@given(st.integers(0, 999), st.sampled_from([0, 10, 22.5, 180]))
def test_the_counts_are_those_of_the_unpacked_bits(seed, degrees):
    codes = random_codes(seed, 2)
    found = matching.compare(codes[0], codes[1], degrees)
    planes = np.arange(matching.PLANES)[:, None]
    bits, masks = (words[:, None] >> planes & 1 == 1 for words in (codes.bits, codes.mask))
    both = np.roll(masks[0], found.shift, axis=1) & masks[1]
    apart = np.roll(bits[0], found.shift, axis=1) != bits[1]
    assert (found.bits, found.raw) == (both.sum(), apart[both].mean())
    assert (matching.pack_bits(bits[0]) == codes.bits[0]).all()


def test_the_counters_hold_when_every_bit_differs():
    found = matching.compare(matching.Code(FULL, FULL), matching.Code(~FULL, FULL))
    assert (found.bits, found.raw) == (matching.PLANES * matching.COLUMNS, 1)


def test_the_matrix_holds_each_pairs_distance_across_blocks():
    probes, gallery = random_codes(1, 131), random_codes(2, 520)[::2]
    matrix = matching.distances(probes, gallery)
    for i, j in [(0, 0), (127, 255), (128, 256), (130, 259), (3, 258)]:
        assert matrix[i, j] == pytest.approx(matching.distance(probes[i], gallery[j]))
    assert np.mean(np.isclose(matrix, matching.distances(gallery, probes).T)) > 0.999
    assert matching.distances(probes, matching.stack([])).shape == (131, 0)


def test_masked_pixels_and_exposure_do_not_count(strangers):
    mask, spoiled = OPEN.copy(), strangers[0].copy()
    mask[:, 100:200], spoiled[:, 100:200] = 0, 255
    assert matching.compare(code_of(strangers[0], mask), code_of(spoiled, mask)).raw == 0
    assert matching.compare(code_of(strangers[0]), code_of(strangers[0] // 2 + 9)).raw < 0.02


@pytest.mark.parametrize(
    "strip", [Strip(OPEN, OPEN), Strip(OPEN, OPEN * 0)], ids=["flat", "covered"]
)
def test_no_texture_matches_nothing(strip):
    assert matching.distance(matching.encode(strip), matching.encode(strip)) == 0.5


def test_a_sliver_of_iris_is_no_match(strangers):
    sliver = OPEN * 0
    sliver[:8, :40] = CLEAR
    found = matching.compare(code_of(strangers[0], sliver), code_of(strangers[0], sliver))
    assert found.raw == 0
    assert found.distance > matching.threshold(1e-6)


@pytest.mark.parametrize("blur", [0.3, 3, 8])
def test_the_threshold_holds_for_sharp_and_blurred_strangers(strangers, blur):
    codes = matching.stack(code_of(cv2.GaussianBlur(each, (0, 0), blur)) for each in strangers)
    impostors = matching.distances(codes, codes)[np.triu_indices(len(codes), 1)]
    assert np.mean(impostors < matching.threshold(0.05)) < 0.075
    assert impostors.min() > matching.threshold(1e-5)


@given(st.floats(-14, -0.1))
def test_a_threshold_is_passed_at_its_rate(exponent):
    limit = matching.threshold(10**exponent)
    none_of_17 = 17 * stats.t.logsf(limit, 100, 0.5, 0.0205)  # the law in docs/methods/matching.md
    assert -np.expm1(none_of_17) == pytest.approx(10**exponent, rel=1e-6, abs=0)
    assert matching.threshold(10**exponent, degrees=180) < limit


@pytest.mark.parametrize("arguments", [(0,), (1,), (float("nan"),), (0.01, -1), (0.01, 181)])
def test_impossible_rates_and_angles_are_refused(arguments):
    with pytest.raises(InputError):
        matching.threshold(*arguments)


def test_codes_survive_packing():
    codes = matching.stack([random_codes(0, 2), random_codes(1, 1)[0]])
    again = arrays.unpack(matching.Codes, arrays.pack(codes))
    assert len(again) == 3
    assert (again.bits == codes.bits).all() and (again.mask == codes.mask).all()
