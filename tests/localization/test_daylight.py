"""Drawn eyes, tinted as dark eyes look in visible light."""

import cv2
import numpy as np
import pytest

from collarette.core import synthesize
from collarette.core.errors import NoIrisError
from collarette.core.localization import localize
from tests.localization.drawing import circles, error

# Multipliers of the grey, by label: skin, sclera, iris, pupil, lash and reflection.
TINTS = np.array(
    [(1.1, 0.75, 0.6), (1, 0.95, 0.9), (0.45, 0.28, 0.2), (1, 1, 1), (0.7, 0.5, 0.4), (1, 1, 1)]
)


def in_daylight(dilation, count=8):
    """Each colour image, with its true circles."""
    capture = {"dilation": [dilation, dilation], "defocus": [0, 1]}
    for sample in synthesize(identities=count, samples=1, seed=9, capture=capture, label_maps=True):
        tints = cv2.GaussianBlur(TINTS[sample.label_map], (0, 0), 1.5)
        tinted = (sample.eye.image[..., None] * tints).clip(0, 255).astype(np.uint8)
        yield tinted, circles(sample.eye)


@pytest.mark.parametrize("dilation", [0.22, 0.4, 0.6])
def test_both_boundaries_are_found_however_unusual_the_pupil(dilation):
    for image, true in in_daylight(dilation):
        assert error(localize(image), true) < 0.04


@pytest.mark.parametrize("gamma", [0.6, 1.6])
def test_gamma_does_not_move_the_circles(gamma):
    for image, _ in in_daylight(0.3, count=4):
        changed = np.rint(255 * (image / 255) ** gamma).astype(np.uint8)
        assert error(localize(changed), circles(localize(image))) < 0.03


@pytest.mark.parametrize("blur", [2, 8, 24])
def test_noise_the_colour_of_skin_is_refused(blur):
    for seed in range(4):
        field = np.random.default_rng(seed).normal(size=(300, 400, 3))
        field = cv2.GaussianBlur(0.3 * field + field[..., :1], (0, 0), blur)
        image = np.array([160, 110, 90]) * (1 + 0.35 * field / field.std())
        with pytest.raises(NoIrisError):
            localize(image.clip(0, 255).astype(np.uint8))
