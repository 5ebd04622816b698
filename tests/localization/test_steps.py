from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from collarette.core.eye import CLEAR, COVERED, Contour, Eyelid, Geometry, Strip
from collarette.core.localization import enhance, masks, measure, overlay, unwrap
from collarette.core.localization import integro_differential as operator
from tests.localization.drawing import IRIS, PUPIL, polar, target


def test_the_operator_is_the_derivative_of_a_circles_mean():
    """Equation 2.9, on a bowl whose mean over a circle of radius r is r squared at any centre."""
    y, x = np.indices((81, 81))
    slopes = operator.gradients(((x - 40) ** 2 + (y - 40) ** 2).astype(np.float32), knee=None)
    tried = operator.circles(np.array([10.0, 20.0]), operator.arcs(-90, 90, 32))
    found = operator.responses(slopes, tried, range(38, 43), range(35, 45))
    assert found == pytest.approx(np.broadcast_to([[[20]], [[40]]], found.shape), rel=0.02)


@given(st.integers(-12, 12), st.integers(0, 99))
def test_paths_that_leave_the_image_sum_what_is_in_it(start, seed):
    rng = np.random.default_rng(seed)
    lines, paths = rng.random((5, 9), np.float32), rng.integers(-4, 5, (3, 5))
    padded = np.pad(lines, ((0, 0), (30, 30)))
    starts = range(start, start + 6)
    expected = [[padded[range(5), 30 + at + path].sum() for at in starts] for path in paths]
    assert operator.path_sums(lines, paths, starts) == pytest.approx(np.array(expected))


def test_a_strip_starts_at_the_pupil_at_three_oclock_and_runs_clockwise():
    eye = target(Contour(160, 140, 36))
    depth, angle = polar(IRIS)
    by_angle = unwrap(replace(eye, image=(angle % (2 * np.pi) * 40).astype(np.uint8))).pixels
    by_depth = unwrap(replace(eye, image=(depth * 96).astype(np.uint8))).pixels
    assert by_angle.shape == (64, 512)
    assert by_angle[32, [128, 256, 384]] == pytest.approx([62, 125, 188], abs=1)
    assert by_depth[[0, -1], 77] == pytest.approx([36, 95], abs=1)


def test_a_large_iris_is_averaged_not_aliased():
    eye = target(Contour(700, 700, 200), Contour(700, 700, 680), shape=(1400, 1400))
    noise = np.random.default_rng(0).integers(0, 256, eye.image.shape, np.uint8)
    strip = unwrap(replace(eye, image=noise))
    assert strip.pixels.std() < noise.std() / 4
    assert (strip.mask == CLEAR).all()


def test_the_mask_lies_between_the_boundaries_and_the_lids():
    lid = Eyelid(160, 80, 0.1, 0.002)
    y, x = np.indices((280, 320))
    expected = (target().mask > 0) & (y >= lid.height(x))
    drawn = masks.between_lids(Geometry(PUPIL, IRIS, lid), (280, 320)) > 0
    assert (drawn != expected).sum() < 0.01 * expected.sum()


def test_enhancement_sets_the_mean_and_variance_of_the_clear_iris():
    pixels = np.random.default_rng(0).normal(60, 6, (64, 512)).astype(np.uint8)
    mask = np.full_like(pixels, CLEAR)
    pixels[:, :100], mask[:, :100] = 250, COVERED
    clear = enhance(Strip(pixels, mask), mean=100, variance=400)[:, 100:]
    assert (clear.mean(), clear.std()) == pytest.approx((100, 20), abs=0.5)


def test_a_flat_strip_is_enhanced_to_the_mean():
    flat = np.full((64, 512), 7, np.uint8)
    assert (enhance(Strip(flat, flat * 0)) == 128).all()


def test_quality_follows_the_formulas():
    quality = measure(target())
    assert quality.usable_area == pytest.approx(100, abs=1)
    assert quality.iris_sclera_contrast == pytest.approx(100 * 80 / 240)
    assert quality.iris_pupil_contrast == pytest.approx(100 * 1.6 / 2.35)
    assert quality.dilation == pytest.approx(37.5)
    assert quality.concentricity == pytest.approx(100 * (1 - np.hypot(3, 2) / 96))
    assert (quality.iris_radius, quality.margin, quality.pupil_circularity) == (96, 100, 100)


def test_quality_falls_with_each_fault(eye):
    plain = target(Contour(160, 140, 36))
    plain.mask[:140] = 0
    assert measure(plain).usable_area == pytest.approx(50, abs=2)
    assert measure(target(Contour(160, 140, 40, (4,)))).pupil_circularity == pytest.approx(90)
    assert measure(target(Contour(130, 140, 36), Contour(130, 140, 100))).margin == pytest.approx(
        50
    )
    blurred = replace(eye, image=cv2.GaussianBlur(eye.image, (0, 0), 3))
    assert measure(blurred).sharpness < measure(eye).sharpness / 2
    assert measure(replace(eye, image=eye.image // 64)).grey_utilization <= 2


def test_an_overlay_draws_only_on_the_boundaries():
    picture = overlay(target())
    coloured = np.ptp(picture, axis=2) > 0
    near = (np.abs(polar(PUPIL)[0] - 1) < 0.1) | (np.abs(polar(IRIS)[0] - 1) < 0.04)
    assert coloured[140, 256] and coloured[138, 199]
    assert not coloured[~near].any()
