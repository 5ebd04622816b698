"""A camera on which nothing varies, so that a test changes one thing at a time."""

import numpy as np

from collarette.core.randomness import stream
from collarette.core.synthesis import anatomy
from collarette.core.synthesis.capture import Sitting
from collarette.core.synthesis.capture.settings import Capture

STILL = dict.fromkeys(Capture.model_fields, 0) | {
    "dilation": 0.4,
    "distance": 1,
    "lid_opening": 1.3,
    "exposure": 1,
}
TEXTURE = anatomy.draw(stream(0, "capture tests"))


def photograph(texture=TEXTURE, subject=0, side="left", camera="vga", sensor=None, **values):
    capture = Capture(**{name: (value, value) for name, value in (STILL | values).items()})
    return Sitting(1, subject, side, camera, capture, sensor).photograph(texture, 0, True)


def correlation(first, second):
    return np.corrcoef(first.ravel(), second.ravel())[0, 1]
