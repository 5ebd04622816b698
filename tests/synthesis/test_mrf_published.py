"""The thesis's pixel-by-pixel synthesis, and its settings."""

import dataclasses
import json

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pydantic import ValidationError

from collarette.core import arrays, periodic
from collarette.core.errors import InputError
from collarette.core.eye import Strip
from collarette.core.synthesis import anatomy, bank, mrf, privacy
from collarette.core.synthesis.mrf import (
    neighbourhoods,
    pixelwise,
    primitives,
    tree,
    weighting,
)
from collarette.core.synthesis.mrf.settings import MOST_SECONDS, Mrf


@pytest.fixture(scope="module")
def examples():
    return anatomy.examples(5, 6)


def rng():
    return np.random.default_rng(0)


def synthesize(pieces, weights, side=5, resolutions=1, iterations=1, depth=0):
    near = neighbourhoods.by_level(side, resolutions, None)
    return pixelwise.synthesize(pieces, weights, near, iterations, depth, rng())


def texture(examples, settings, attempt=0):
    model = arrays.unpack(mrf.Model, arrays.pack(mrf.learn(examples, settings, False)))
    return mrf.draw(model, settings, 1, 0, attempt).texture


def rectangle(image="anatomy-2", **place):
    return {"image": image, "row": 10, "column": 500} | place


def test_neighbourhoods_are_causal_and_halve_as_in_the_thesis():
    fine, coarse = neighbourhoods.by_level(5, 2, None)
    assert coarse.causal.tolist() == [[-1, -1], [-1, 0], [-1, 1], [0, -1]]
    assert (len(fine.causal), len(fine.coarser), len(coarse.coarser)) == (12, 9, 0)
    assert all(offset < [0, 0] for offset in fine.causal.tolist())


def test_the_exhaustive_search_is_equation_3_1_on_a_torus():
    primitive = rng().random((6, 7), np.float32)
    expected = rng().choice(primitive.ravel(), (8, 16))
    offsets = neighbourhoods.by_level(3, 1, None)[0].causal

    def around(image, y, x):
        return np.array([image[(y + i) % len(image), (x + j) % image.shape[1]] for i, j in offsets])

    known = np.array([around(primitive, *place) for place in np.ndindex(primitive.shape)])
    for _ in range(2):
        for place in np.ndindex(expected.shape):
            expected[place] = primitive.flat[
                ((known - around(expected, *place)) ** 2).sum(1).argmin()
            ]
    assert np.array_equal(synthesize([primitive], np.ones((1, 8, 16)), 3, iterations=2), expected)


@pytest.mark.parametrize("depth", [0, 3])
@pytest.mark.parametrize("resolutions", [1, 2])
def test_a_periodic_primitive_is_continued(resolutions, depth):
    stripes = np.tile(np.sin(np.arange(16, dtype=np.float32) * np.float32(np.pi / 4)), (16, 1))
    result = synthesize([stripes], weighting.linear(1), 13, resolutions, 2, depth)
    power = (np.abs(np.fft.rfft(result)) ** 2).sum(axis=0)
    assert power[51:77].sum() > 0.65 * power.sum()


def test_weights_are_probabilities_and_pixels_are_never_blended():
    pieces = [np.full((8, 8), grey, np.float32) for grey in (0, 1)]
    result = synthesize(pieces, weighting.linear(2), resolutions=2, depth=2)
    assert set(result.ravel()) == {0, 1}
    assert result.mean(axis=1) == pytest.approx(np.linspace(0, 1, 64), abs=0.08)


@given(st.integers(1, 16), st.integers(0, 2**32))
def test_weights_sum_to_one_and_give_every_primitive_a_place(count, seed):
    gaussian = weighting.gaussian(count, np.random.default_rng(seed))
    assert np.all(gaussian[0, :21] == 1)
    for weights in (weighting.linear(count), gaussian):
        assert weights.min() >= 0
        assert np.allclose(weights.sum(axis=0), 1)
        assert weights.max(axis=(1, 2)).min() > 0.2


@given(st.lists(st.integers(1, 60), min_size=1, max_size=3), st.integers(0, 6), st.integers(1, 4))
def test_a_tree_splits_each_primitive_into_leaves_that_are_never_empty(counts, depth, levels):
    vectors = rng().integers(levels, size=(sum(counts), 3)).astype(np.float32)  # with many ties
    forest = tree.grow(vectors, counts, depth)
    leaves = forest.spans[forest.children == 0]
    assert np.all(leaves[:, 1] > leaves[:, 0])
    assert np.diff(leaves).sum() == sum(counts)
    assert len(leaves) <= len(counts) * 2**depth
    for start, end in forest.spans[: len(counts)]:
        assert sorted(forest.order[start:end]) == list(range(start, end))


def test_a_tree_splits_by_two_means():
    vectors = np.float32(rng().normal(0, 0.1, (50, 2)) + np.repeat([[0, 0], [3, 1]], [40, 10], 0))
    assert tree.grow(vectors, [50], 1).spans[1:].tolist() == [[0, 40], [40, 50]]


def test_automatic_primitives_are_clear_and_come_from_their_zones_and_different_eyes():
    rows, clear = np.zeros((3, 64, 512), np.float32), np.ones((3, 64, 512), bool)
    rows += np.arange(64)[:, None] + 100 * np.arange(3)[:, None, None]
    rows[..., 200:], clear[..., 200:] = -1, False
    chosen = primitives.choose(bank.Bank(rows, rows[..., 0], clear, np.arange(3)), 3, 12, rng())
    assert min(square.min() for square in chosen) >= 0
    assert {square.mean() // 100 for square in chosen} == {0, 1, 2}
    assert [int(square.mean() % 100 * 3 / 64) for square in chosen] == [0, 1, 2]


def test_the_learned_neighbourhood_follows_the_grain():
    streaks = periodic.blur(rng().standard_normal((64, 512), np.float32), 8, 0.3)[None]
    source = bank.Bank(streaks, streaks[..., 0], np.ones(streaks.shape, bool), np.zeros(1, int))
    fine, _ = neighbourhoods.by_level(5, 2, neighbourhoods.learn_cliques(source, 5, 2))
    assert fine.causal[:4].tolist() == [[-1, 0], [-2, 0], [-3, 0], [-4, 0]]
    assert len(fine.causal) == 12
    assert all(offset < [0, 0] for offset in fine.causal.tolist())


@pytest.mark.parametrize(
    "change",
    [
        {"search": "exhaustive"},
        {"primitives": 1},
        {"primitives": 5},
        {"primitive_size": 20},
        {"weights": "linear"},
        {"neighbourhood": 5},
        {"neighbourhood_shape": "learned"},
        {"resolutions": 1},
        {"iterations": 2},
        {"tree_depth": 6},
    ],
    ids=str,
)
def test_every_parameter_takes_effect_and_a_draw_soon_passes_the_privacy_check(examples, change):
    settings = Mrf(**change)
    assert not np.array_equal(
        texture(examples, settings).values, texture(examples, Mrf(search="tree")).values
    )
    watched = privacy.watch(map(Strip, examples.pixels, examples.masks))
    assert not all(
        privacy.closest(watched, texture(examples, settings, n)).matches for n in range(4)
    )


def test_named_primitives_are_the_only_ones_used(examples):
    settings = Mrf(primitives=[rectangle(height=12, width=20)])
    model = mrf.learn(examples, settings, False)
    assert mrf.describe(model, settings) == {"search": "tree", "strips": 1, "eyes": 1}
    source = bank.prepare(examples.pixels, examples.masks, examples.eyes, False)
    allowed = np.roll(source.details[2], 12, axis=1)[10:22, :20]
    scaled = texture(examples, settings).values / source.profiles[2, :, None]
    assert len(np.unique(scaled.round(4))) <= 2 * allowed.size
    assert scaled.max() / scaled.min() <= (1 + allowed.max()) / (1 + allowed.min()) + 1e-4


def test_a_missing_or_covered_primitive_is_named_in_the_error(examples):
    with pytest.raises(InputError, match="nobody") as raised:
        texture(examples, Mrf(primitives=[rectangle(), rectangle("nobody")]))
    assert raised.value.field == "mrf.primitives.1"
    masks = examples.masks.copy()
    masks[2, :, :100] = 0
    with pytest.raises(InputError, match="Only 40% of this rectangle"):
        texture(dataclasses.replace(examples, masks=masks), Mrf(primitives=[rectangle()]))


def test_the_anonymous_settings_hold_no_name():
    settings = Mrf(
        primitives=[rectangle("ann/1.png"), rectangle("bob.png"), rectangle("ann/1.png")]
    )
    anonymous = settings.anonymous()
    assert [primitive["image"][-1] for primitive in anonymous["primitives"]] == ["1", "2", "1"]
    assert "png" not in json.dumps(anonymous)
    assert Mrf(**Mrf().anonymous()) == Mrf()
    assert Mrf.model_validate_json(settings.model_dump_json()) == settings


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"search": "coherent", "iterations": 2}, "iterations needs search"),
        ({"neighbourhood": 8}, "odd"),
        ({"neighbourhood": 21, "primitive_size": 16}, "at most 16"),
        ({"resolutions": 4, "primitive_size": 16}, "resolutions is too high"),
        ({"primitives": [rectangle(width=69)]}, "publish enough of a real eye"),
        ({"primitives": [rectangle(row=50)]}, "row \\+ height"),
        (
            {"search": "exhaustive", "neighbourhood": 23, "primitive_size": 45, "iterations": 20},
            "take",
        ),
    ],
)
def test_settings_that_cannot_work_are_refused_with_the_cause(fields, cause):
    with pytest.raises(ValidationError, match=cause):
        Mrf(**fields)


def test_the_slowest_settings_of_the_thesis_are_allowed():
    slowest = Mrf(search="exhaustive", neighbourhood=23, iterations=10)
    assert mrf.cost(Mrf()) < mrf.cost(Mrf(search="tree")) < mrf.cost(slowest) < MOST_SECONDS


@given(
    st.fixed_dictionaries(
        {
            "primitives": st.integers(1, 16),
            "primitive_size": st.integers(8, 33),
            "weights": st.sampled_from(["linear", "gaussian"]),
            "neighbourhood": st.sampled_from([3, 5, 7]),
            "neighbourhood_shape": st.sampled_from(["square", "learned"]),
            "resolutions": st.integers(1, 4),
            "tree_depth": st.integers(2, 6),
        }
    )
)
def test_any_allowed_settings_give_a_texture(examples, fields):
    assume(fields["primitive_size"] >= 3 << fields["resolutions"] - 1)
    values = texture(examples, Mrf(**fields)).values
    assert values.shape == (64, 512)
    assert 0 < values.min() < values.max() < 4
