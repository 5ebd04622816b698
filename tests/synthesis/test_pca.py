import json

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from collarette.core import arrays, matching
from collarette.core.errors import InputError
from collarette.core.eye import CLEAR, Strip
from collarette.core.synthesis import anatomy, pca, privacy
from collarette.core.synthesis.pca import basis
from collarette.core.synthesis.pca.model import GREY, class_centre
from collarette.core.synthesis.pca.settings import Pca
from tests.synthesis.examples import some

DEFAULTS, SMALL = Pca(), Pca(components=12)


@pytest.fixture(scope="module")
def examples():
    return anatomy.examples(1, 90)


@pytest.fixture(scope="module")
def model(examples):
    return pca.learn(examples, DEFAULTS, 7, photographed=False)


@pytest.fixture(scope="module", params=["improved", "published"])
def either(request, examples):
    settings = Pca(form=request.param)
    return pca.learn(examples, settings, 7, photographed=False), settings


def values(model, settings, identity, attempt=0):
    return pca.draw(model, settings, 7, identity, attempt).texture.values


def test_centres_are_t_plus_m_apart_and_in_bounds_at_any_number_and_attempt(either):
    model, settings = either
    numbers = [*range(1200), *range(1_999_700, 2_000_000)]
    centres = np.array([class_centre(model, settings, 7, n, n % 3) for n in numbers])
    described = pca.describe(model, settings)
    assert centres.shape[1] == 75
    assert pdist(centres).min() >= described["T"] + described["M"]
    assert ((centres >= model.grid.low) & (centres <= model.grid.high)).all()


def test_a_published_redraw_from_a_real_source_takes_a_cell_of_its_own(examples):
    settings = Pca(form="published", components=12)
    model = pca.learn(some(examples, np.arange(20)), settings, 7, photographed=True)
    centres = [class_centre(model, settings, 7, n, turn) for n in range(30) for turn in range(20)]
    assert pdist(centres).min() >= model.spacing
    assert model.capacity >= 2_000_000


def test_the_result_gives_equation_2(either):
    model, settings = either
    described = json.loads(json.dumps(pca.describe(model, settings)))
    parts = np.ceil((model.grid.high - model.grid.low) / (described["T"] + described["M"]))
    assert described["capacity_equation_2"] == pytest.approx(min(parts.prod(), 2**53))
    assert described["T"] <= described["learned_T"]


def test_a_packed_model_draws_the_same_iris_and_a_redraw_another(either):
    model, settings = either
    copy = arrays.unpack(pca.Model, arrays.pack(model))
    first = values(model, settings, 3)
    assert first.shape == (64, 512)
    assert first.dtype == np.float32
    assert first.mean() == pytest.approx(1, abs=0.03)
    assert np.array_equal(first, values(copy, settings, 3))
    assert np.abs(first - values(model, settings, 3, attempt=1)).mean() > 0.02


def test_samples_scatter_within_delta_of_their_centre(model):
    iris = pca.draw(model, Pca(delta=3), 7, 0, 0)
    samples = np.array([iris.vary(np.random.default_rng(seed)).values for seed in range(10)])
    offsets = basis.downsample(GREY * (samples - iris.texture.values)) @ model.basis.components.T
    assert 2.5 < np.abs(offsets).max() < 3.2  # interpolation moves a coefficient a little


def test_identities_match_neither_one_another_nor_a_training_eye(model, examples):
    textures = [pca.draw(model, DEFAULTS, 7, n, 0).texture for n in range(40)]
    greys = [np.clip(GREY * texture.values, 0, 255).astype(np.uint8) for texture in textures]
    codes = matching.stack(matching.encode(Strip(grey, examples.masks[0])) for grey in greys)
    assert matching.distances(codes, codes)[np.triu_indices(40, 1)].min() > matching.threshold(1e-6)
    watchlist = privacy.watch(map(Strip, examples.pixels, examples.masks))
    assert sum(privacy.closest(watchlist, texture).matches for texture in textures) <= 2


def test_super_resolution_restores_the_fine_contrast_without_seams(model, examples):
    def steps(strips):
        return np.abs(strips - np.roll(strips, 1, axis=2)).mean(axis=(0, 1))

    plain = Pca(super_resolution=False)
    coarse = pca.learn(examples, plain, 7, photographed=False)
    wanted = steps(examples.pixels / GREY).mean()
    enhanced = steps(np.array([values(model, DEFAULTS, n) for n in range(60)]))
    assert np.allclose(enhanced, wanted, rtol=0.3)
    assert steps(np.array([values(coarse, plain, n) for n in range(10)])).mean() < wanted / 3


def test_lids_are_not_learned(examples):
    few = some(examples, np.arange(20))
    few.masks[:, 25:, 280:490] = 0
    few.masks[0] = 0
    few.pixels[few.masks != CLEAR] = 255
    model = pca.learn(few, SMALL, 7, photographed=True)
    assert pca.describe(model, SMALL)["training_eyes"] == 19
    texture = pca.draw(model, SMALL, 7, 0, 0).texture
    assert texture.photographed
    under, beside = texture.values[40:60, 300:470], texture.values[40:60, 40:210]
    assert under.mean() == pytest.approx(beside.mean(), abs=0.05)
    assert np.diff(under).std() == pytest.approx(np.diff(beside).std(), rel=0.4)


def test_extension_widens_the_bounds(examples):
    few = some(examples, np.arange(20))
    tight, wide = (
        pca.learn(few, Pca(form="published", components=12, extension=share), 7, False).grid
        for share in (0, 0.5)
    )
    assert np.allclose(wide.high - wide.low, 1.5 * (tight.high - tight.low))
    assert np.allclose(wide.high + wide.low, tight.high + tight.low)


def test_more_classes_than_fit_is_an_error(either):
    model, settings = either
    capacity = pca.describe(model, settings)["capacity"]
    assert capacity >= 2_000_000
    pca.check_capacity(model, settings, capacity)
    with pytest.raises(InputError, match=f"only {capacity:,} fit"):
        pca.check_capacity(model, settings, capacity + 1)
    with pytest.raises(InputError, match="fit"):
        pca.draw(model, settings, 7, capacity, 0)


def test_a_threshold_wider_than_the_bounds_leaves_one_class(examples):
    settings = Pca(components=12, T=50_000, M=0)
    model = pca.learn(some(examples, np.arange(20)), settings, 7, photographed=False)
    assert pca.describe(model, settings)["capacity"] == 1
    assert values(model, settings, 0).min() > 0


@pytest.mark.parametrize("numbers", [np.arange(1), np.arange(75), np.arange(90) % 3])
def test_too_few_training_eyes_is_an_error(examples, numbers):
    with pytest.raises(InputError, match="Too few training eyes"):
        pca.learn(some(examples, numbers), DEFAULTS, 7, photographed=False)


def test_copies_cannot_make_up_the_components(examples):
    with pytest.raises(InputError, match="too alike"):
        pca.learn(some(examples, np.arange(80) % 10), Pca(form="published"), 7, False)
