import cv2
import numpy as np
import pytest

from collarette.core.analysis import describe, detail_of, profiles, strip_of, structure
from collarette.core.analysis.details import Detail
from collarette.core.errors import InputError
from collarette.core.eye import CLEAR, Strip


def likeness(a, b):
    return np.corrcoef(structure.strengths_of(a), structure.strengths_of(b))[0, 1]


@pytest.mark.parametrize("columns", [2, 128, 300])
def test_rolling_a_strip_leaves_the_structure_as_it_was(strips, columns):
    strip = strips[0][0]
    rolled = Strip(np.roll(strip.pixels, columns, 1), np.roll(strip.mask, columns, 1))
    before, after = (structure.strengths_of([detail_of(each)]) for each in (strip, rolled))
    assert after == pytest.approx(before, abs=0.01)


def test_rolling_a_strip_leaves_the_published_structure_exactly(strips):
    pixels = cv2.resize(strips[0][0].pixels, (360, 25))
    before, after = describe(pixels), describe(np.roll(pixels, 77, 1))
    assert before.read_as == "strip"
    assert before.published_cliques() == after.published_cliques()
    assert np.array_equal(before.ranking.counts, after.ranking.counts)


@pytest.mark.parametrize("degrees", [-15, 25])
def test_rotating_an_eye_leaves_its_structure_the_same(close_samples, degrees):
    eye, other = close_samples[0].eye, close_samples[-1].eye
    turn = cv2.getRotationMatrix2D((eye.geometry.iris.x, eye.geometry.iris.y), degrees, 1)
    turned = cv2.warpAffine(
        eye.image, turn, eye.image.shape[::-1], flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT
    )
    upright, rotated, stranger = (
        [detail_of(strip_of(i))] for i in (eye.image, turned, other.image)
    )
    assert likeness(upright, rotated) > 0.7
    assert abs(likeness(upright, stranger)) < 0.2


def test_the_structure_tells_eyes_apart(eyes):
    scores = np.array([[likeness(user[:3], probe[3:]) for user in eyes] for probe in eyes])
    assert np.diag(scores).min() > scores[~np.eye(len(eyes), dtype=bool)].max()


def test_the_population_has_no_structure_of_its_own(eyes):
    strengths = np.array([structure.strengths_of(eye) for eye in eyes])
    between = np.corrcoef(strengths)[np.triu_indices(len(eyes), 1)]
    assert abs(between.mean()) < 0.03


def test_a_repeat_is_the_strongest_clique_in_its_own_zone():
    values = np.random.default_rng(0).choice(np.float32([-1, 1]), (32, 256))
    values[10:13] = -np.roll(values[6:9], 20, axis=1)  # 4 down and 20 across, light for dark
    details = [Detail(values, np.ones_like(values))]
    cliques = structure.cliques_of(details, structure.strengths_of(details)).listed()
    assert len(cliques) == 450
    assert (cliques[0]["zone"], cliques[0]["offset"]) == (2, [4, 20])
    unlike, alike, _ = cliques[0]["potentials"]
    assert cliques[0]["strength"] < -5
    assert alike < -0.5 < 0.25 < unlike


def test_what_is_covered_has_no_effect(strips):
    strip = strips[0][0]
    scribbled = Strip(np.where(strip.mask == CLEAR, strip.pixels, 255 - strip.pixels), strip.mask)
    assert (strip.mask != CLEAR).any()
    assert np.array_equal(detail_of(scribbled).values, detail_of(strip).values)


def test_a_flat_or_covered_strip_is_refused(strips):
    strip = strips[0][0]
    for bad in (Strip(strip.pixels * 0 + 90, strip.mask), Strip(strip.pixels, strip.mask * 0)):
        with pytest.raises(InputError, match="too little"):
            detail_of(bad)


def test_a_changed_profile_needs_a_new_version():
    """Stored users are compared with fresh probes, so both must come from the same method."""
    pixels = np.random.default_rng(0).integers(256, size=(2, 64, 512), dtype=np.uint8)
    clear = np.full((64, 512), CLEAR, np.uint8)
    profile = profiles.profile_of(
        [detail_of(Strip(p // 2 + pixels[0] // 2, clear)) for p in pixels]
    )
    template, cliques = (
        profiles.read_template(profile.template),
        profiles.read_cliques(profile.cliques),
    )
    assert profiles.VERSION == 1
    assert template.values[9, :4] == pytest.approx([0.54, 1.0, 0.74, -0.79], abs=0.02)
    assert cliques.families[:4].tolist() == [549, 1654, 1101, 692]
    assert list(profile.sketch[:4] + profile.sketch[-4:]) == [169, 56, 219, 154, 183, 66, 235, 95]
