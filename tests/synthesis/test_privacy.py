import json

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from collarette.core import arrays, periodic
from collarette.core.eye import CLEAR, Strip
from collarette.core.synthesis import anatomy, privacy
from collarette.core.synthesis.privacy import phases, watchlist
from collarette.core.synthesis.texture import Texture

WATCHED = 24
angles = st.integers(0, 511)
eyes = st.integers(0, WATCHED - 1)


@pytest.fixture(scope="module")
def examples():
    return anatomy.examples(3, 2 * WATCHED)


@pytest.fixture(scope="module")
def irises(examples):
    return examples.pixels / examples.pixels.mean(axis=(1, 2), keepdims=True, dtype=np.float32)


@pytest.fixture(scope="module")
def watched(examples):
    return privacy.watch(map(Strip, examples.pixels[:WATCHED], examples.masks[:WATCHED]))


def closest(watched, values):
    return privacy.closest(watched, Texture(np.ascontiguousarray(values, np.float32)))


def planted(stranger, source, start, place, width=64):
    values = stranger.copy()
    values[:, (place + np.arange(width)) % 512] = source[:, (start + np.arange(width)) % 512]
    return values


def test_strangers_pass_with_room_to_spare(watched, irises):
    limits = privacy.describe(watched)
    for stranger in irises[WATCHED:]:
        found = closest(watched, stranger)
        assert not found.matches
        assert limits["whole_threshold"] < found.whole < 0.46
        assert limits["sector_threshold"] < found.sector < 0.36


@given(eyes, angles, st.sampled_from([1, -1]))
def test_a_whole_copy_is_caught_at_any_angle_and_mirrored(watched, irises, eye, turn, way):
    found = closest(watched, np.roll(irises[eye], turn, axis=1)[:, ::way])
    assert found.matches
    assert found.whole < 0.15


@given(eyes, angles, angles, st.sampled_from([1, -1]))
def test_one_sector_is_caught_wherever_it_is_from_and_put(watched, irises, eye, start, place, way):
    found = closest(watched, planted(irises[WATCHED + eye], irises[eye, :, ::way], start, place))
    assert found.matches
    assert found.sector < watchlist.SECTOR_THRESHOLD


def test_a_sector_that_straddles_two_words_and_the_seam_is_caught(watched, irises):
    assert closest(watched, planted(irises[-1], irises[0], start=488, place=491)).matches


@given(eyes, st.permutations(range(8)), st.lists(st.sampled_from([1, -1]), min_size=8, max_size=8))
def test_shuffled_and_mirrored_sectors_are_caught(watched, irises, eye, order, ways):
    sectors = np.hsplit(irises[eye], 8)
    found = closest(
        watched, np.hstack([sectors[i][:, ::w] for i, w in zip(order, ways, strict=True)])
    )
    assert found.sector < 0.15
    assert found.matches


@pytest.mark.parametrize(
    "change",
    [
        lambda values: periodic.blur(values, 3, 3),
        lambda values: values + np.random.default_rng(0).normal(0, 0.05, values.shape),
        lambda values: 1 + 0.1 * (values - 1),
        lambda values: values * (1 + 0.3 * np.cos(np.linspace(0, 2 * np.pi, 512))),
        lambda values: cv2.resize(values, (768, 96)),
    ],
    ids=["blurred", "noisy", "faded", "relit", "enlarged"],
)
def test_a_changed_copy_is_caught(watched, irises, change):
    assert all(closest(watched, change(iris)).matches for iris in irises[:6])


def test_a_faint_likeness_all_round_is_caught_as_a_whole(watched, irises):
    def unit(values):
        detail = values - values.mean(axis=1, keepdims=True)
        return detail / detail.std(axis=1, keepdims=True)

    found = closest(watched, 1 + 0.02 * (0.45 * unit(irises[0]) + unit(irises[-1])))
    assert found.matches
    assert found.whole < watchlist.WHOLE_THRESHOLD
    assert found.sector > watchlist.SECTOR_THRESHOLD


def test_only_the_clear_part_of_a_source_counts(examples, irises):
    mask = examples.masks[0].copy()
    mask[:, 256:] = 0
    half = privacy.watch([Strip(examples.pixels[0], mask)])
    assert closest(half, planted(irises[-1], irises[0], start=100, place=7)).matches
    assert not closest(half, planted(irises[-1], irises[0], start=300, place=7, width=160)).matches


def test_agreement_on_few_bits_is_no_match(examples, irises):
    mask = np.zeros((64, 512), np.uint8)
    mask[20:28, :48] = CLEAR
    assert not closest(privacy.watch([Strip(examples.pixels[0], mask)]), irises[0]).matches


def test_flat_or_hidden_or_absent_sources_match_nothing():
    flat = np.full((64, 512), 90, np.uint8)
    for strips in ([], [Strip(flat, np.full_like(flat, CLEAR))], [Strip(flat, 0 * flat)]):
        assert closest(privacy.watch(strips), np.ones((64, 512))) == privacy.Closest(
            0.5, 0.5, False
        )


def test_the_search_agrees_with_a_plain_count(watched, irises):
    few = privacy.Watchlist(watched.bits[:2], watched.valid[:2])
    best = {watchlist.SECTOR: 0.0, phases.WORDS: 0.0}
    for view in (irises[-1], irises[-1, :, ::-1].copy()):
        words = phases.words(phases.responses(view) > 0)
        for turn in range(phases.ANGLES):
            turned = np.roll(words, -turn, axis=1)[:, :: watchlist.STEP]
            counts = np.bitwise_count([few.valid, (few.bits ^ turned) & few.valid]).astype(int)
            for length in best:
                bits, differing = sum(np.roll(counts, i, axis=-1) for i in range(length))
                freedom = bits * watchlist.INDEPENDENCE[:, None]
                best[length] = max(best[length], ((0.5 - differing / bits) * freedom**0.5).max())
    found = closest(few, irises[-1])
    assert found.whole == pytest.approx(0.5 - best[phases.WORDS] / watchlist.WHOLE_FREEDOM**0.5)
    assert found.sector == pytest.approx(0.5 - best[4] / watchlist.SECTOR_FREEDOM**0.5)


def test_thousands_of_eyes_raise_no_false_alarm_and_hide_no_copy(examples, irises):
    rng = np.random.default_rng(0)

    def crowd():  # eyes made of independently turned rings of other eyes
        for _ in range(1500):
            rings = [
                examples.pixels[rng.integers(WATCHED), top : top + 16] for top in range(0, 64, 16)
            ]
            turned = [np.roll(ring, rng.integers(512), axis=1) for ring in rings]
            yield Strip(np.vstack(turned), examples.masks[0])
        yield Strip(examples.pixels[-1], examples.masks[-1])

    many = privacy.watch(crowd())
    assert not any(closest(many, stranger).matches for stranger in irises[WATCHED:-1])
    assert closest(many, planted(irises[-2], irises[-1], start=77, place=301)).matches


def test_thresholds_are_fixed_and_a_watchlist_can_be_stored(watched, irises):
    stored = arrays.unpack(privacy.Watchlist, arrays.pack(watched))
    assert closest(stored, irises[-1]) == closest(watched, irises[-1])
    described = json.loads(json.dumps(privacy.describe(stored)))
    assert described == privacy.describe(privacy.watch([])) | {"strips": WATCHED}
