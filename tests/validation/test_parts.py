"""The arithmetic, against plain or independent versions of it."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from skimage.feature import graycomatrix

from collarette.core import matching
from collarette.core.eye import CLEAR, Strip
from collarette.core.validation import (
    classifier,
    comparisons,
    cooccurrence,
    haar,
    performance,
    rates,
    recognizer,
    roster,
    schedule,
    score_files,
    tally,
)
from collarette.core.validation.matchers import Templates
from collarette.core.validation.rows import take
from tests.validation.databases import smoothed


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def test_cooccurrence_agrees_with_scikit_image(rng):
    pixels = rng.integers(100, 140, cooccurrence.SHAPE, np.uint8)
    mask = np.full_like(pixels, CLEAR)
    mask[:4, 30:90] = 0
    ours = cooccurrence.features(Strip(pixels, mask))
    printed = cooccurrence.features(Strip(pixels, mask), "printed")
    assert ours.shape == (111, 4)
    gaps = abs(np.subtract.outer(np.arange(255), np.arange(255)))
    for at in (1, 40, 110):
        down, across = cooccurrence.DISPLACEMENTS[at]
        polar = [np.hypot(down, across)], [np.arctan2(down, across)]
        counts = graycomatrix(np.where(mask, pixels, 255), *polar)[:255, :255, 0, 0]
        p = counts / counts.sum()
        entropy = -(p[p > 0] * np.log(p[p > 0])).sum()
        expected = [(p**2).sum(), entropy, (gaps**2 * p).sum(), (p / (1 + gaps)).sum()]
        assert ours[at] == pytest.approx(expected)
        assert printed[at, 2] == pytest.approx((gaps**2 * p**2).sum())


def test_haar_distance_is_manhattan_at_the_best_turn(rng):
    coarse = rng.integers(60, 200, (5, 16, 128), np.uint8)
    features = haar.features(coarse)
    plain = np.min(
        [cdist(turn, features[:, 0], "cityblock") for turn in features.swapaxes(0, 1)], 0
    )
    assert haar.distances(features, features) == pytest.approx(4 * plain / 480)
    turned = haar.features(np.roll(coarse, 3, axis=2))
    assert not haar.distances(turned, features).diagonal().any()


def test_the_recognizer_is_tested_on_images_that_it_has_not_seen(rng):
    identity = np.repeat(np.arange(30), 7)
    noise = rng.normal(size=(210, 300)).astype(np.float32)
    learnt, chance = recognizer.learn(noise, np.arange(210), identity, 75, 5)
    assert (chance["training_images"], chance["test_images"]) == (150, 60)
    assert set(learnt.trained % 7) == {0, 1, 2, 3, 4} and len(learnt.basis.components) == 75
    assert max(row["rank_one"] for row in chance["by_components"]) < 0.2
    _, easy = recognizer.learn(noise + 2 * noise[identity], np.arange(210), identity, 75, 5)
    row = next(row for row in easy["by_components"] if row["components"] == 75)
    assert row["rank_one"] == 1 and row["training_far"] == pytest.approx(0.01, abs=0.001)


def test_the_classifier_cannot_pass_by_learning_identities(rng):
    identity = np.repeat(np.arange(60), 3)
    first, second = (rng.normal(size=(60, 200))[identity] for _ in range(2))
    assert classifier.tell_apart([first, second], [identity] * 2)["auc"] < 0.7
    assert classifier.tell_apart([first, second + 0.5], [identity] * 2)["auc"] > 0.95


@given(st.lists(st.integers(1, 700), min_size=1, max_size=12), st.integers(2, 3000))
def test_a_schedule_covers_every_identity_in_whole_blocks(sizes, limit):
    labels = [str(number) for number, size in enumerate(sizes) for _ in range(size)]
    listed, order = roster.enrol(labels)
    assert [len(list(run)) for _, run in itertools.groupby(labels[at] for at in order)] == list(
        np.diff(listed.starts)
    )
    edges = listed.blocks()
    assert set(listed.starts) <= set(edges) and np.diff(edges).max() <= roster.BLOCK
    divided = schedule.divide(listed, limit)
    for runs in (divided.pieces, divided.bands):
        assert [run.start for run in runs] + [len(labels)] == [0] + [run.stop for run in runs]
        assert {run.start for run in runs} <= set(edges)
    kept = sum(band.kept for band in divided.bands)
    assert kept == len(labels) if len(labels) <= limit else kept <= max(limit, len(edges) - 1)


def test_thresholds_tighten_with_the_number_of_pairs():
    small, large = (schedule.divide(roster.Roster(np.arange(n), n - 1), 100) for n in (10, 5000))
    assert schedule.duplicate_threshold(large) < schedule.duplicate_threshold(small)
    assert schedule.leak_threshold(large, small) < schedule.leak_threshold(small, small)


def test_every_pair_is_counted_once_however_the_work_is_cut(rng):
    listed = roster.Roster(np.array([0, 3, 303, 304, 330]), 4)  # one label is larger than a block
    bits = rng.integers(0, 2**32, (330, matching.COLUMNS), np.uint32)
    templates = Templates(
        np.arange(330),
        matching.Codes(bits, np.full_like(bits, 2**32 - 1)),
        rng.integers(0, 255, (330, 1, 8), np.uint8),
        rng.normal(size=(330, 3)).astype(np.float32),
        np.zeros(330, bool),
    )
    bands = [take(templates, slice(*ends)) for ends in ((0, 153), (153, 330))]
    tallies = [comparisons.within(band, listed, roster.BLOCK)[0] for band in bands]
    for a, b in itertools.combinations_with_replacement(bands, 2):
        tallies.append(comparisons.across(a, b, listed, 0.1)[0])
    scores = tally.Scores.gather((each["haar"] for each in tallies), 1).pooled()
    genuine = 3 + 300 * 299 // 2 + 26 * 25 // 2
    assert (scores.genuine.sum(), scores.impostor.sum()) == (genuine, 330 * 329 // 2 - genuine)


def test_the_leak_search_leaves_no_rotation_out():
    pixels = (128 + 30 * smoothed(0, (64, 512), 2)).clip(0, 255).astype(np.uint8)
    clear = np.full_like(pixels, CLEAR)
    turned = [Strip(np.roll(pixels, shift, axis=1), clear) for shift in range(0, 512, 2)]
    probes = comparisons.Gallery(np.arange(256), matching.stack(map(matching.encode, turned)))
    assert comparisons.search(probes, take(probes, [0]), whole_circle=True).distance.max() < 0.1


def summary_of(genuine, impostor, rng):
    """The figures of whole scores. `genuine` has a row for each of 40 identities."""
    own = np.repeat(np.arange(40), genuine.shape[1])
    first, second = np.sort(rng.integers(0, 40, (2, len(impostor))), axis=0)
    tallies = [
        tally.Tally.of(tally.histogram(own, own, np.True_), genuine.ravel()),
        tally.Tally.of(tally.histogram(first, second, np.False_), impostor),
    ]
    return performance.summarize(tally.Scores.gather(tallies, 1), 40, threshold=150)


def test_no_errors_give_bounds_and_not_zeros(rng):
    summary = summary_of(rng.integers(0, 100, (40, 5)), rng.integers(200, 300, 5000), rng)
    assert summary["eer_below"] == summary["eer_interval"][1] == 3 / 200
    far = summary["at_threshold"]["far"]
    assert (far["errors"], far["value"], far["high"]) == (0, None, 3 / 5000)
    assert [point["supported"] for point in summary["fnmr_at_fmr"]] == [1, 1, 0, 0, 0]
    assert all(point["fnmr"]["value"] is None for point in summary["fnmr_at_fmr"])


def test_intervals_widen_when_errors_belong_to_few_identities(rng):
    genuine, impostor = rng.integers(0, 100, (40, 40)), rng.integers(200, 300, 5000)
    genuine[:4] = 400
    bunched, spread = (summary_of(each, impostor, rng) for each in (genuine, genuine.T))
    assert bunched["eer"] == pytest.approx(rates.eer(genuine, impostor))
    low, high = (bunched["at_threshold"]["frr"][end] for end in ("low", "high"))
    assert low <= 0.025 and high >= 0.175  # a binomial of 40 identities, not of 1,600 pairs
    assert np.ptp(spread["eer_interval"]) < 0.02


def test_thinned_score_files_keep_the_equal_error_rate():
    levels = np.arange(200.0)
    genuine, impostor = (
        np.rint(n * np.exp(-(((levels - at) / 25) ** 2))) for n, at in ((50, 60), (1e6, 130))
    )
    scores = tally.Distributions(levels, genuine, impostor)
    files = score_files.render(scores)
    read = [np.array(files[f"{kind}.txt"].split(), float) for kind in ("genuine", "impostor")]
    assert (len(read[0]), len(read[1])) == (genuine.sum(), score_files.LINES)
    assert rates.eer(*read) == pytest.approx(performance.curve(scores).equal_error()[0], abs=1e-6)
