import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pyeer.eer_stats import calculate_roc, get_eer_values

from collarette.core.errors import InputError
from collarette.core.validation import rates

scores = st.lists(st.integers(0, 30).map(float), min_size=1, max_size=40)


@settings(max_examples=300)
@given(scores, scores)
def test_eer_is_pyeers(genuine, impostor):
    _, fmr, fnmr = calculate_roc(genuine, impostor, ds_scores=True)
    assume((fmr <= fnmr).any())  # pyeer gives up on curves that do not cross
    assert rates.eer(genuine, impostor) == pytest.approx(get_eer_values(fmr, fnmr)[3])


@given(scores, scores, st.floats(0, 1))
def test_fnmr_is_the_least_that_keeps_within_the_fmr(genuine, impostor, fmr):
    same, different = np.array(genuine), np.array(impostor)
    allowed = [t for t in range(-1, 31) if (different <= t).mean() <= fmr]
    assert rates.fnmr_at(same, different, fmr) == pytest.approx((same > max(allowed)).mean())


def test_identical_scores_are_chance():
    assert rates.eer([0.3, 0.3], [0.3, 0.3]) == 0.5


def test_an_infinite_score_is_a_rejection():
    assert rates.fnmr_at([0.1, 0.1, 0.1, np.inf], [0.5, 0.6, np.inf], 0.5) == 0.25


def test_moments_of_known_distributions():
    rng = np.random.default_rng(0)
    tosses = rng.binomial(249, 0.5, 100_000) / 249
    assert rates.degrees_of_freedom(tosses) == pytest.approx(249, rel=0.02)
    assert rates.d_prime(*rng.normal([[0], [6]], 2, (2, 100_000))) == pytest.approx(3, rel=0.02)


def test_rates_need_both_kinds_of_score():
    with pytest.raises(InputError, match="both"):
        rates.eer([], [0.5])
