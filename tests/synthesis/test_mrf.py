"""The default, coherent search."""

import itertools

import numpy as np
import pytest

from collarette.core import arrays, matching, periodic
from collarette.core.errors import InputError
from collarette.core.eye import CLEAR, Strip
from collarette.core.synthesis import anatomy, bank, mrf, privacy
from collarette.core.synthesis.mrf import coherent, disguise, patches, seams
from collarette.core.synthesis.mrf.index import COLUMNS
from collarette.core.synthesis.mrf.patches import COLUMN, LEFT, MIRRORED, ROW, STRIP, TOP
from collarette.core.synthesis.texture import Texture
from tests.synthesis.examples import some

DEFAULTS = mrf.Mrf()


@pytest.fixture(scope="module")
def examples():
    return anatomy.examples(2, 40)


@pytest.fixture(scope="module")
def model(examples):
    return mrf.learn(examples, DEFAULTS, photographed=False)


@pytest.fixture(scope="module")
def irises(model):
    return drawn(model, 40)


def drawn(model, count):
    return np.stack([mrf.draw(model, DEFAULTS, 1, n, 0).texture.values for n in range(count)])


def strips_of(irises):
    pixels = np.clip(128 * irises, 0, 255).astype(np.uint8)
    return [Strip(strip, np.full_like(strip, CLEAR)) for strip in pixels]


def relief(values):
    values = np.float32(values) / values.mean()
    return (values - periodic.blur(values, 0.3, 4))[6:-4]


def plan_of(model, kin):
    guide, gains = np.zeros((32, 256), np.float32), np.ones(len(model.bank.eyes), np.float32)
    recipe = patches.Recipe(0, np.arange(kin), gains, guide, 0.0, False)
    return patches.choose(model.index, model.bank.eyes, recipe, np.random.default_rng(4))


def test_a_texture_depends_on_seed_identity_attempt_and_source_alone(examples, model, irises):
    stored = arrays.unpack(mrf.Model, arrays.pack(model))
    texture = mrf.draw(stored, DEFAULTS, 1, 3, 0).texture
    assert np.array_equal(texture.values, irises[3])
    assert texture.values.dtype == np.float32
    assert texture.values.mean() == pytest.approx(1, abs=1e-4)
    fewer = mrf.learn(some(examples, slice(39)), DEFAULTS, photographed=False)
    for used, *key in [
        (model, 2, 3, 0),
        (model, 1, 2**40 - 1, 0),
        (model, 1, 3, 1),
        (fewer, 1, 3, 0),
    ]:
        other = mrf.draw(used, DEFAULTS, *key).texture.values
        assert abs(np.corrcoef(relief(other).ravel(), relief(irises[3]).ravel())[0, 1]) < 0.15


def test_identities_match_neither_each_other_nor_the_source(examples, irises):
    codes = matching.stack([matching.encode(strip) for strip in strips_of(irises)])
    distances = matching.distances(codes, codes)[np.triu_indices(len(irises), 1)]
    assert distances.min() > matching.threshold(1e-6)
    watched = privacy.watch(map(Strip, examples.pixels, examples.masks))
    assert sum(privacy.closest(watched, Texture(iris)).matches for iris in irises) <= 1


def test_identities_are_as_crisp_and_as_varied_as_their_source(examples, irises):
    ours, theirs = (
        [relief(strip).std() for strip in strips] for strips in (irises, examples.pixels)
    )
    assert np.median(ours) == pytest.approx(np.median(theirs), rel=0.25)
    assert np.std(np.log(ours)) > 0.6 * np.std(np.log(theirs))


def test_each_zone_stays_at_its_radius(examples, irises):
    def by_row(strips):
        return np.mean([relief(strip).std(axis=1) for strip in strips], axis=0)

    assert np.corrcoef(by_row(irises), by_row(examples.pixels))[0, 1] > 0.95


def test_there_is_no_seam_at_any_column_and_no_tiling(irises):
    steps = np.abs(irises - np.roll(irises, 1, axis=2))[:, 6:].mean(axis=(0, 1))
    assert steps[0] < 1.15 * steps.mean()
    assert steps.max() < 1.3 * steps.mean()
    for iris in irises[:10]:
        likeness = np.fft.irfft((np.abs(np.fft.rfft(relief(iris))) ** 2).sum(axis=0))
        assert likeness[16:-16].max() < 0.3 * likeness[0]


def test_no_eye_gives_more_than_its_share(model):
    given = np.bincount(plan_of(model, coherent.KIN)[:, STRIP])
    assert given.max() <= patches.PATCHES / 9


def test_patches_of_one_eye_never_join_into_a_longer_run(model):
    for a, b in itertools.combinations(plan_of(model, 1), 2):
        apart = (b[LEFT] - a[LEFT] + COLUMNS // 2) % COLUMNS - COLUMNS // 2
        if a[MIRRORED] == b[MIRRORED] and abs(apart) <= COLUMNS // 8:
            slip = (b[COLUMN] - a[COLUMN] - (-apart if a[MIRRORED] else apart)) % COLUMNS
            assert min(slip, COLUMNS - slip) > patches.SAME_TURN


def test_joining_patches_where_they_came_from_gives_the_strip_back(model):
    plan = plan_of(model, 1)
    plan[:, [ROW, COLUMN]], plan[:, MIRRORED] = plan[:, [TOP, LEFT]], 0
    joined = seams.join(model.bank.details, np.ones(1, np.float32), plan)
    assert np.allclose(joined, model.bank.details[0], atol=1e-5)


def test_joining_levels_the_step_between_patches(model):
    plan = plan_of(model, 1)
    plan[:, STRIP] = np.arange(len(plan)) % 2
    flat = np.float32([0, 1])[:, None, None] * np.ones((64, 512), np.float32)
    joined = seams.join(flat, np.ones(2, np.float32), plan)
    assert np.ptp(joined) > 0.5
    assert np.abs(joined - np.roll(joined, 1, axis=1)).max() < 0.3


def test_one_half_covered_eye_gives_varied_strangers_without_its_lid(examples):
    one = some(examples, [0])
    one.pixels[0, :, 256:], one.masks[0, :, 256:] = 255, 0
    irises = drawn(mrf.learn(one, DEFAULTS, photographed=True), 24)
    assert irises.max() < 1.8
    contrasts = np.array([relief(iris).reshape(-1, 8, 64).std(axis=(0, 2)) for iris in irises])
    assert np.all(contrasts.min(axis=1) > 0.4 * contrasts.mean(axis=1))
    crypts = [periodic.blur(iris / iris.mean(axis=1, keepdims=True), 2, 2).std() for iris in irises]
    assert max(crypts) > 1.5 * min(crypts)

    watched = privacy.watch([Strip(one.pixels[0], one.masks[0])])
    ours, strangers = (
        [privacy.closest(watched, Texture(np.float32(values))).sector for values in group]
        for group in (irises, examples.pixels[1:] / 128)
    )
    assert np.median(ours) > np.median(strangers) - 0.01
    assert min(ours) > privacy.describe(watched)["sector_threshold"]


def test_pushing_away_weakens_a_copied_sector_and_leaves_the_rest(model):
    source, values = model.bank.details[0], model.bank.details[1].copy()
    values[:, 200:264] = source[:, 37:101]
    pushed = disguise.push_away(values, source, model.bank.clear[0])

    def likeness(strip):
        coarse = (periodic.blur(part, 2, 2)[8:] for part in (strip[:, 200:264], source[:, 37:101]))
        return np.cov(*(part.ravel() for part in coarse))[0, 1]

    assert likeness(pushed) < 0.88 * likeness(values)
    assert np.corrcoef(pushed[:, 300:].ravel(), values[:, 300:].ravel())[0, 1] > 0.95


def test_lashes_that_the_mask_missed_are_left_out_and_crypts_are_kept():
    pixels = np.random.default_rng(0).normal(140, 3, (1, 64, 512)).astype(np.uint8)
    pixels[0, 24:, 380:383] = pixels[0, 16:24, 100:108] = 70
    clear = bank.prepare(pixels, np.full_like(pixels, CLEAR), np.zeros(1, int), True).clear[0]
    assert not clear[24:, 380:383].any()
    assert clear[:, :360].all()


def test_sclera_at_the_rim_of_a_source_stays_out_of_textures(examples):
    few = some(examples, [0, 1, 2])
    few.pixels[:, 59:] = 250
    irises = drawn(mrf.learn(few, DEFAULTS, photographed=True), 3)
    assert irises[:, 60:].mean() < 1.1 * irises[:, 48:54].mean()


@pytest.mark.parametrize("grey", [0, 255])
@pytest.mark.parametrize("settings", [DEFAULTS, mrf.Mrf(search="tree")], ids=["coherent", "tree"])
def test_a_featureless_source_still_gives_a_finite_texture(examples, settings, grey):
    one = some(examples, [0])
    one.pixels[:] = grey
    model = mrf.learn(one, settings, photographed=True)
    assert np.isfinite(mrf.draw(model, settings, 1, 0, 0).texture.values).all()


def test_a_source_that_shows_almost_no_iris_is_refused(examples):
    one = some(examples, [0])
    one.masks[0, :, 30:] = 0
    with pytest.raises(InputError, match="enough iris") as raised:
        mrf.learn(one, DEFAULTS, photographed=True)
    assert raised.value.field == "source"
