import contextlib

import cv2
import numpy as np
import pytest
import skimage.data
from hypothesis import given
from hypothesis import strategies as st

from collarette.core import synthesize
from collarette.core.errors import InputError, LimitError, NoIrisError
from collarette.core.eye import CLEAR, COVERED, Contour, Eyelid
from collarette.core.localization import localize, localize_published, measure, unwrap
from tests.localization.drawing import IRIS, PUPIL, circles, error, overlap, polar, target


def test_masks_agree_with_the_ground_truth(eyes):
    overlaps = [overlap(localize(eye.image).mask, eye.mask) for eye in eyes]
    assert np.mean(overlaps) > 0.93
    assert min(overlaps) > 0.8


def test_pupils_are_found_to_a_pixel(eyes):
    misses = [np.abs(circles(localize(eye.image)) - circles(eye))[0].max() for eye in eyes]
    assert np.median(misses) < 1


@pytest.mark.parametrize("identity", [213, 811, 5017])
def test_a_lid_does_not_pull_a_faint_limbus_out_to_it(identity):
    """Pale irises, whose upper lid's margin runs just outside them."""
    spec = {"method": "pca", "camera": "close", "difficulty": "ideal", "seed": 1}
    for sample in synthesize(first_identity=identity, identities=1, samples=12, **spec):
        assert error(localize(sample.eye.image), circles(sample.eye)) < 0.06


@given(st.floats(40, 120), st.floats(0.22, 0.68), st.floats(-0.06, 0.06), st.floats(-15, 15))
def test_any_size_and_dilation_is_found_unaided(radius, dilation, offset, place):
    iris = Contour(160 + place, 140 - place, radius)
    drawn = target(Contour(iris.x + offset * radius, iris.y, dilation * radius), iris)
    assert error(localize(drawn.image), circles(drawn)) < 0.03


def test_an_oval_pupil_is_followed():
    oval = Contour(160, 140, 40, (3 + 2j,))
    major, minor, angle = localize(target(oval).image).geometry.pupil.ellipse
    assert (major, minor) == pytest.approx(oval.ellipse[:2], abs=0.7)
    assert angle == pytest.approx(oval.ellipse[2], abs=3)


@pytest.mark.parametrize("scale", [0.5, 3, 9])
def test_size_does_not_move_the_circles(eye, scale):
    way = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    resized = cv2.resize(eye.image, None, fx=scale, fy=scale, interpolation=way)
    expected = circles(localize(eye.image)) * scale + np.array([1, 1, 0]) * (scale - 1) / 2
    assert error(localize(resized), expected) < 0.03


def test_mirroring_does_not_move_the_circles(eye):
    expected = circles(localize(eye.image)) * [-1, 1, 1] + [eye.image.shape[1] - 1, 0, 0]
    assert error(localize(eye.image[:, ::-1]), expected) < 0.03


@pytest.mark.parametrize(
    "change",
    [
        lambda x: 255 * (x / 255) ** 0.6,
        lambda x: 255 * (x / 255) ** 1.6,
        lambda x: x / 7,
        lambda x: 140 + 0.3 * x,
        lambda x: np.dstack([x, x, x]),
        lambda x: np.pad(x, ((0, 900), (0, 1300)), constant_values=128),
    ],
    ids=["gamma 0.6", "gamma 1.6", "dark", "haze", "grey as RGB", "small in a large frame"],
)
def test_tone_and_frame_do_not_move_the_circles(eye, change):
    changed = np.rint(change(eye.image.astype(float))).astype(np.uint8)
    assert error(localize(changed), circles(localize(eye.image))) < 0.03


def test_an_iris_cut_by_the_frame_is_answered_as_poor(eye):
    iris = eye.geometry.iris
    found = localize(eye.image[:, : round(iris.x + 0.75 * iris.r)])
    assert error(found, circles(eye)) < 0.08
    assert measure(found).margin == 0
    assert not unwrap(found).mask[-1, 0]


def test_lids_lashes_and_glints_are_masked():
    upper, lower = Eyelid(160, 75, 0.1, 0.002), Eyelid(160, 215, 0, -0.001)
    image = target().image
    y, x = np.indices(image.shape)
    skin = (y < upper.height(x)) | (y > lower.height(x))
    cv2.line(image, (110, 70), (105, 125), 40, 2)
    cv2.circle(image, (215, 160), 4, 255, -1)
    image[skin] = 170
    found = localize(cv2.GaussianBlur(image, (0, 0), 0.8))
    across = np.array([110, 160, 210])
    assert found.geometry.upper_lid.height(across) == pytest.approx(upper.height(across), abs=6)
    assert found.geometry.lower_lid.height(across) == pytest.approx(lower.height(across), abs=6)
    assert found.mask[[110, 160, 170, 60], [106, 215, 110, 160]].tolist() == [
        COVERED,
        COVERED,
        CLEAR,
        0,
    ]


def test_glare_from_glasses_is_masked(eye):
    iris = eye.geometry.iris
    spot = round(iris.x - 0.7 * iris.r), round(iris.y + 0.2 * iris.r)
    found = localize(cv2.circle(eye.image.copy(), spot, round(0.22 * iris.r), 255, -1))
    assert error(found, circles(eye)) < 0.05
    assert found.mask[spot[::-1]] == COVERED


def test_a_dark_iris_in_daylight_is_found_by_colour():
    iris = Contour(200, 150, 55)
    y, x = np.indices((300, 400))
    image = np.empty((300, 400, 3))
    opening = np.abs(y - 150) < 45 - 0.003 * (x - 200) ** 2
    image[:] = (185, 125, 100)
    image[opening] = (190, 180, 175)
    image[opening & (polar(iris, (300, 400))[0] < 1)] = (35, 22, 18)
    image += np.random.default_rng(0).normal(0, 4, image.shape)
    found = localize(image.clip(0, 255).astype(np.uint8))
    assert circles(found)[1] == pytest.approx([200, 150, 55], abs=2.5)
    assert 0.15 < found.geometry.pupil.r / iris.r < 0.5


@pytest.mark.parametrize("blur", [0.3, 2, 4, 8, 16])
def test_noise_is_refused(blur):
    for seed in range(4):
        field = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(280, 320)), (0, 0), blur)
        with pytest.raises(NoIrisError, match="no iris: "):
            localize((128 + 45 * field / field.std()).clip(0, 255).astype(np.uint8))


@pytest.mark.parametrize(
    "name", ["astronaut", "brick", "camera", "coffee", "coins", "moon", "text"]
)
def test_photographs_are_refused(name):
    with pytest.raises(NoIrisError):
        localize(getattr(skimage.data, name)())


@pytest.mark.parametrize(
    "image",
    [
        np.zeros((480, 640), np.uint8),
        np.full((480, 640, 3), 255, np.uint8),
        target(greys=(30, 190, 190)).image,
    ],
    ids=["black", "white", "a dot"],
)
def test_plain_images_are_refused(image):
    with pytest.raises(NoIrisError):
        localize(image)


def test_closed_eyes_are_refused(eyes):
    for eye in eyes:
        rows = np.flatnonzero(eye.mask.any(axis=1))
        with pytest.raises(NoIrisError):
            localize(np.delete(eye.image, np.s_[rows[0] + 4 : rows[-1] - 4], axis=0))


@given(st.integers(0, 130), st.integers(0, 130), st.integers(0, 99), st.booleans())
def test_any_image_is_answered_or_refused(height, width, seed, colour):
    blocks = np.random.default_rng(seed).integers(0, 256, (7, 7, 3), np.uint8)
    image = blocks.repeat(19, axis=0).repeat(19, axis=1)[:height, :width]
    for localizer in (localize, localize_published):
        with contextlib.suppress(NoIrisError):
            found = localizer(image if colour else image[..., 0])
            assert found.mask.shape == (height, width)
            assert np.isfinite(list(vars(measure(found)).values())).all()


def test_what_is_not_an_image_is_named():
    with pytest.raises(InputError, match="8-bit"):
        localize(np.zeros((100, 100)))
    with pytest.raises(LimitError, match="32,766"):
        localize(np.zeros((50, 40_000), np.uint8))


def test_the_published_operator_finds_plain_circles():
    found = localize_published(target().image)
    assert error(found, circles(target(PUPIL, IRIS))) < 0.04
    assert set(np.unique(found.mask)) == {0, CLEAR}
