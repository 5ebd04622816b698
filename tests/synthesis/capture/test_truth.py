import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from collarette.core.eye import CLEAR, COVERED
from collarette.core.localization import unwrap
from collarette.core.randomness import stream
from collarette.core.synthesis.capture import LABELS
from collarette.core.synthesis.capture.settings import Capture
from collarette.core.synthesis.capture.view import View
from collarette.core.synthesis.texture import Texture
from tests.synthesis.capture.common import correlation, photograph

FLAT = Texture(np.ones((64, 512), np.float32))
DISTORTED = {
    "tilt": 12,
    "gaze_x": 18,
    "gaze_y": -9,
    "lens_distortion": 0.25,
    "offset_x": 0.2,
    "pupil_shift": 0.05,
}
SIDES = pytest.mark.parametrize("side", ["left", "right"])


def _any_value(field):
    bounds = field["anyOf"][0]["prefixItems"][0]
    ends = bounds["minimum"], bounds["maximum"]
    return st.sampled_from(ends) | st.floats(*ends)


ANY_VALUES = st.fixed_dictionaries(
    {name: _any_value(field) for name, field in Capture.model_json_schema()["properties"].items()}
)


def _outside(contour, y, x):
    """Pixels from the contour, outwards."""
    offsets = x - contour.x + 1j * (y - contour.y)
    return np.abs(offsets) - contour.radius(np.angle(offsets))


def _waves():
    values = cv2.resize(
        stream(0, "waves").normal(1, 0.12, (8, 48)), (512, 64), interpolation=cv2.INTER_CUBIC
    )
    return Texture(values.astype(np.float32))


def _agreement(**values):
    """How well unwrapping gives a texture back, once a flat one has shown the lighting."""
    texture = _waves()
    strip, lighting = (unwrap(photograph(each, **values).eye) for each in (texture, FLAT))
    seen = strip.mask == CLEAR
    turned = np.roll(texture.values, round(values.get("tilt", 0) / 360 * 512), axis=1)
    return correlation((strip.pixels / lighting.pixels)[seen], turned[seen])


@given(
    ANY_VALUES,
    st.sampled_from(["vga", "close"]),
    st.sampled_from(["left", "right"]),
    st.integers(0, 2**40),
)
def test_any_allowed_values_give_a_mask_that_agrees_with_the_contours(
    values, camera, side, subject
):
    taken = photograph(subject=subject, side=side, camera=camera, **values)
    eye, labels = taken.eye, taken.label_map
    assert eye.image.shape == eye.mask.shape == {"vga": (480, 640), "close": (280, 320)}[camera]
    assert {name: taken.drawn[name] for name in values} == values
    assert set(np.unique(eye.mask)) <= {0, COVERED, CLEAR}
    assert np.array_equal(eye.mask == CLEAR, labels == LABELS["iris"])
    assert np.isin(labels[eye.mask == COVERED], [LABELS["lash"], LABELS["reflection"]]).all()
    pupil, iris = eye.geometry.pupil, eye.geometry.iris
    assert (_outside(pupil, *np.nonzero(eye.mask)) > -0.1).all()
    assert (_outside(iris, *np.nonzero(eye.mask)) < 0.1).all()
    assert (_outside(pupil, *np.nonzero(labels == LABELS["pupil"])) < 0.1).all()
    assert (_outside(iris, *np.nonzero(labels == LABELS["sclera"])) > -0.1).all()


@SIDES
def test_the_image_has_its_edges_where_the_contours_are(side):
    eye = photograph(FLAT, side=side, **DISTORTED).eye
    darker = photograph(Texture(0.4 * FLAT.values), side=side, **DISTORTED).eye
    iris_only = eye.image.astype(np.float32) - darker.image
    angles = np.radians(np.r_[0:45:3, 150:195:3])[:, None]
    steps = np.linspace(-12, 12, 97)
    for contour, tolerance in ((eye.geometry.pupil, 0.25), (eye.geometry.iris, 0.6)):
        radii = contour.radius(angles) + steps
        x, y = contour.x + radii * np.cos(angles), contour.y + radii * np.sin(angles)
        rays = cv2.remap(iris_only, np.float32(x), np.float32(y), cv2.INTER_LINEAR)
        halfway = np.abs(rays - (rays[:, :1] + rays[:, -1:]) / 2).argmin(axis=1)
        assert abs(np.median(steps[halfway])) <= tolerance


@SIDES
@pytest.mark.parametrize("subject", range(3))
def test_the_lids_bound_the_opening(side, subject):
    taken = photograph(subject=subject, side=side, lid_opening=0.8, **DISTORTED)
    geometry = taken.eye.geometry
    near = np.s_[:, int(geometry.iris.x) - 60 : int(geometry.iris.x) + 60]
    y, x = (axis[near] for axis in np.indices(taken.label_map.shape))
    inside = np.minimum(y - geometry.upper_lid.height(x), geometry.lower_lid.height(x) - y)
    assert inside[taken.eye.mask[near] > 0].min() > -3
    assert inside[taken.label_map[near] == LABELS["skin"]].max() < 3


@SIDES
@pytest.mark.parametrize(
    ("values", "least"), [({}, 0.97), ({"dilation": 0.6}, 0.97), (DISTORTED, 0.75)]
)
def test_unwrapping_gives_back_the_texture(side, values, least):
    assert _agreement(side=side, **values) > least


def test_stretch_moves_the_tissue_off_the_rubber_sheet():
    assert _agreement(dilation=0.65, stretch=1) < 0.85


def test_labels_mark_what_the_image_shows():
    taken = photograph(noise=1)
    grey = {
        name: np.median(taken.eye.image[taken.label_map == value]) for name, value in LABELS.items()
    }
    assert grey["pupil"] < grey["iris"] < grey["sclera"]
    assert (
        grey["lash"]
        < grey["skin"]
        < np.percentile(taken.eye.image[taken.label_map == LABELS["reflection"]], 90)
    )


@given(st.floats(-0.1, 0.3), st.floats(0, 639), st.floats(0, 479), st.booleans())
def test_the_lens_follows_the_thesis_both_ways(k, x, y, mirrored):
    view = View(480, 640, origin=0j, turn=1 + 0j, mirrored=mirrored, distortion=k)
    pixel = np.array([complex(x, y)])
    distorted = pixel - view.centre
    undistorted = distorted * (1 + k * abs(distorted / view.centre) ** 2)
    assert view.mirror(view.to_face(pixel)) == pytest.approx(undistorted)
    assert view.to_image(view.to_face(pixel)) == pytest.approx(pixel, abs=0.01)
