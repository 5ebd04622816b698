import cv2
import numpy as np
import pytest
from pydantic import ValidationError

from collarette.core.eye import CLEAR
from collarette.core.synthesis.capture import DRAWN, LABELS, Sitting
from collarette.core.synthesis.capture.settings import Capture
from tests.synthesis.capture.common import STILL, TEXTURE, correlation, photograph


def _surroundings(eye):
    """The fine detail round the iris, brought to one size."""
    iris = eye.geometry.iris
    y, x = np.mgrid[-1.25:1.25:250j, -1.4:1.4:280j].astype(np.float32) * iris.r
    crop = cv2.remap(eye.image, x + iris.x, y + iris.y, cv2.INTER_LINEAR).astype(np.float32)
    detail = cv2.GaussianBlur(crop, (0, 0), 1) - cv2.GaussianBlur(crop, (0, 0), 3)
    return detail[np.hypot(x, y) > 1.15 * iris.r]


def _sharpness(eye):
    return cv2.Laplacian(eye.image, cv2.CV_32F).std()


def test_a_sample_depends_on_its_number_alone():
    first, second = (Sitting(3, 7, "right", "close", Capture()) for _ in range(2))
    images = [first.photograph(TEXTURE, number).eye.image for number in range(3)]
    assert np.array_equal(second.photograph(TEXTURE, 2, label_map=True).eye.image, images[2])
    assert not np.array_equal(images[0], images[1])


def test_a_person_is_the_same_for_both_cameras_and_unlike_others():
    wide = _surroundings(photograph().eye)
    assert correlation(wide, _surroundings(photograph(camera="close").eye)) > 0.7
    assert correlation(wide, _surroundings(photograph(subject=1).eye)) < 0.3


def test_a_subjects_eyes_share_build_but_not_detail():
    def opening(taken):
        return np.isin(taken.label_map, [LABELS["sclera"], LABELS["iris"], LABELS["pupil"]])

    lefts = [photograph(subject=subject) for subject in range(5)]
    right = photograph(side="right")
    likeness = [correlation(opening(left), opening(right)[:, ::-1]) for left in lefts]
    assert np.argmax(likeness) == 0
    lashes = lefts[0].label_map == LABELS["lash"], right.label_map[:, ::-1] == LABELS["lash"]
    assert correlation(*lashes) < 0.7


@pytest.mark.parametrize("difficulty", ["ideal", "typical", "hard"])
def test_drawn_values_vary_within_their_ranges(difficulty):
    capture = Capture(tilt=(20, 25)).resolved(difficulty)
    sitting = Sitting(1, 0, "left", "close", capture)
    drawn = [sitting.photograph(TEXTURE, number).drawn for number in range(12)]
    assert capture.tilt == (20, 25)
    assert list(drawn[0]) == list(DRAWN)
    for name, (low, high) in capture:
        values = [row[name] for row in drawn]
        assert low <= min(values) <= max(values) <= high
        assert (min(values) < max(values)) == (low < high)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    ("name", "value", "measure", "ratio"),
    [
        ("dilation", 0.6, lambda eye: eye.geometry.pupil.r, (1.49, 1.51)),
        ("distance", 2, lambda eye: eye.geometry.iris.r, (0.49, 0.51)),
        ("offset_x", 0.1, lambda eye: eye.geometry.iris.x, (1.18, 1.22)),
        ("offset_y", 0.1, lambda eye: eye.geometry.iris.y, (1.18, 1.22)),
        ("gaze_x", 25, lambda eye: eye.geometry.iris.x, (1.15, 1.3)),
        ("gaze_y", 25, lambda eye: eye.geometry.iris.y, (1.2, 1.4)),
        ("gaze_y", 25, lambda eye: eye.geometry.iris.ellipse[1], (0.89, 0.92)),
        ("lid_opening", 0.5, lambda eye: np.count_nonzero(eye.mask), (0.2, 0.6)),
        ("exposure", 0.5, lambda eye: np.median(eye.image[eye.mask == CLEAR]), (0.5, 0.7)),
        (
            "light_angle",
            40,
            lambda eye: eye.image[:, 320:].mean() / eye.image[:, :320].mean(),
            (1.1, 2),
        ),
        ("defocus", 3, _sharpness, (0, 0.5)),
        ("motion_blur", 15, _sharpness, (0, 0.8)),
        ("noise", 10, _sharpness, (2, 20)),
    ],
)
def test_each_value_does_what_its_name_says(side, name, value, measure, ratio):
    changed, still = photograph(side=side, **{name: value}).eye, photograph(side=side).eye
    assert ratio[0] < measure(changed) / measure(still) < ratio[1]


def test_reflections_cover_more_of_the_eye():
    plain, glaring = (photograph(reflections=strength).label_map for strength in (0, 1))
    assert (glaring == LABELS["reflection"]).sum() > 1.1 * (plain == LABELS["reflection"]).sum()


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_pupil_shifts_as_recorded(side):
    moved, still = photograph(side=side, tilt=20, pupil_shift=0.08), photograph(side=side, tilt=20)
    after, before = moved.eye.geometry.pupil, still.eye.geometry.pupil
    shift = complex(after.x - before.x, after.y - before.y) / still.eye.geometry.iris.r
    assert shift == pytest.approx(
        0.08 * np.exp(1j * np.radians(moved.drawn["pupil_shift_angle"])), abs=1e-3
    )


@pytest.mark.parametrize("name", STILL)
def test_ranges_are_bounded(name):
    for ends in ((-1000, STILL[name]), (STILL[name], 1000), (float("nan"), 1)):
        with pytest.raises(ValidationError, match=name):
            Capture(**{name: ends})


def test_a_reversed_range_is_refused():
    with pytest.raises(ValidationError, match="5 is above -5"):
        Capture(tilt=(5, -5))
