from dataclasses import astuple, replace

import cv2
import numpy as np
import pytest

from collarette.core.arrays import pack, unpack
from collarette.core.errors import InputError
from collarette.core.eye import CLEAR, Contour, Eye, Geometry
from collarette.core.localization import unwrap
from collarette.core.randomness import stream
from collarette.core.synthesis.capture import Sensor, Sitting, learn_sensor
from collarette.core.synthesis.capture.settings import Capture
from collarette.core.synthesis.texture import Texture
from tests.synthesis.capture.common import TEXTURE, photograph

DIM = Sensor(pupil=10, iris=60, sclera=95, skin=150, blur=0.014, noise=1.5, mottle=3, glints=0.004)
BRIGHT = Sensor(pupil=50, iris=140, sclera=170, skin=205, blur=0.006, noise=5, mottle=0, glints=0)


@pytest.mark.parametrize(("sensor", "camera"), [(DIM, "vga"), (BRIGHT, "close")])
def test_photographs_give_back_the_sensor_that_took_them(sensor, camera):
    sittings = (Sitting(1, subject, "left", camera, Capture(), sensor) for subject in range(24))
    learned = learn_sensor([sitting.photograph(TEXTURE, 0).eye for sitting in sittings])
    assert astuple(learned)[:4] == pytest.approx(astuple(sensor)[:4], rel=0.08)
    assert learned.blur == pytest.approx(sensor.blur, abs=0.003)
    assert learned.noise == pytest.approx(sensor.noise, rel=0.15)
    assert learned.mottle == pytest.approx(sensor.mottle, abs=2)
    assert learned.glints == pytest.approx(sensor.glints, rel=0.4)
    assert unpack(Sensor, pack(learned)) == learned


@pytest.mark.parametrize("zoom", [0.3, 5])
def test_one_eye_of_any_size_is_enough(zoom):
    eye = photograph(sensor=DIM).eye
    image, mask = (
        cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_NEAREST)
        for pixels in (eye.image, eye.mask)
    )
    circles = [
        Contour(c.x * zoom, c.y * zoom, c.r * zoom) for c in (eye.geometry.pupil, eye.geometry.iris)
    ]
    learned = learn_sensor([Eye(image, Geometry(*circles), mask)])
    assert astuple(learned)[:4] == pytest.approx(astuple(learn_sensor([eye]))[:4], rel=0.1)


@pytest.mark.parametrize("grey", [0, 128, 255])
def test_a_washed_out_source_still_gives_a_visible_pupil(grey):
    eye = photograph().eye
    sensor = learn_sensor([replace(eye, image=np.full_like(eye.image, grey))])
    taken = photograph(sensor=sensor).eye
    assert np.median(taken.image[taken.mask == CLEAR]) > taken.image.min() + 4


def test_a_source_without_iris_is_refused():
    eye = photograph().eye
    with pytest.raises(InputError, match="enough iris"):
        learn_sensor([replace(eye, mask=np.zeros_like(eye.mask))])


def test_a_photographed_texture_is_not_blurred_twice():
    values = stream(0, "fine").normal(1, 0.05, (64, 512)).astype(np.float32)

    def detail(photographed):
        strip = unwrap(photograph(Texture(values, photographed), sensor=DIM).eye)
        return np.diff(strip.pixels[10:50, 64:192].astype(float)).std()

    assert detail(True) > 1.3 * detail(False)
