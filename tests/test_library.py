import dataclasses

import numpy as np
import pytest

from collarette.core import InputError, NoIrisError, arrays, compare, localize, synthesize, unwrap
from collarette.core.synthesis import Spec, population
from collarette.core.synthesis.capture import learn_sensor
from collarette.core.synthesis.privacy import watch
from collarette.core.synthesis.texture import Iris, Texture


def test_compare_tells_eyes_apart(close_samples):
    first, again, other = (sample.eye.image for sample in close_samples[:3])
    assert compare(first, again).match
    assert not compare(first, other).match


def test_arrays_of_any_depth_and_layout_give_one_answer(close_samples):
    grey = close_samples[0].eye.image
    opaque = np.full_like(grey, 255)
    forms = [grey / 255, grey * np.uint16(257), grey[..., None], np.dstack([grey] * 3 + [opaque])]
    assert {localize(form).geometry for form in [*forms, np.asfortranarray(grey)]} == {
        localize(grey).geometry
    }


def test_what_is_not_an_eye_is_refused():
    with pytest.raises(NoIrisError):
        localize(np.zeros((240, 320)))
    with pytest.raises(InputError, match="rows x columns"):
        localize(np.zeros((3, 240, 320)))


def test_a_person_is_the_same_under_any_camera(close_samples):
    [sample] = synthesize(first_identity=1, identities=1, samples=1, seed=11, format="bmp")
    assert sample.identity == close_samples[2].identity
    assert compare(sample.eye, close_samples[2].eye).match


def test_both_eyes_share_a_subject_and_not_an_iris():
    left, right, other = synthesize(identities=3, samples=1, seed=3, both_eyes=True)
    assert (left.side, right.side) == ("left", "right")
    assert left.subject == right.subject != other.subject
    assert not compare(left.eye, right.eye).match


def test_specs_without_a_seed_share_nobody():
    first, second = (next(synthesize(camera="close")) for _ in range(2))
    assert first.identity != second.identity
    assert not compare(first.eye, second.eye).match


def test_an_identity_that_is_in_the_source_is_drawn_again(close_samples):
    source = [sample.eye for sample in close_samples]
    [sample] = synthesize(source, method="anatomy", identities=1, samples=1, seed=11)
    assert sample.clearance.redraws >= 1
    assert not any(compare(sample.eye, eye).match for eye in source)


def test_a_method_that_only_copies_fails_with_the_reason(close_samples, monkeypatch):
    strip = unwrap(close_samples[0].eye)
    copy = Iris(Texture((strip.pixels / strip.pixels.mean()).astype(np.float32)))
    monkeypatch.setattr(population, "_draw", lambda *_: copy)
    watching = population.Population(None, None, watch([strip]), None, "digest")
    with pytest.raises(population.LeakError, match="all 20 draws"):
        next(population.generate(Spec(), watching))


@pytest.mark.parametrize(
    "fields",
    [
        {"method": "mrf"},
        {"method": "mrf", "mrf": {"neighbourhood_shape": "learned"}},
        {"method": "pca", "pca": {"components": 8}},
        {"method": "pca", "pca": {"components": 8, "form": "published"}},
    ],
)
def test_a_stored_population_draws_the_same_pixels(fields, close_samples):
    """The worker that planned a job draws from what it learned, and the others from storage."""
    spec = Spec(identities=2, samples=2, seed=4, camera="close", **fields)
    sensor = learn_sensor([sample.eye for sample in close_samples])
    learned = dataclasses.replace(population.prepare(spec), sensor=sensor)
    stored = arrays.unpack(population.Population, arrays.pack(learned))
    for a, b in zip(*(population.generate(spec, each) for each in (learned, stored)), strict=True):
        np.testing.assert_array_equal(a.eye.image, b.eye.image)
