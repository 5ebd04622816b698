"""Plain drawings whose geometry is known exactly, and ways to compare geometries."""

import cv2
import numpy as np

from collarette.core.eye import CLEAR, Contour, Eye, Geometry

PUPIL, IRIS = Contour(163.0, 138.0, 36.0), Contour(160.0, 140.0, 96.0)


def polar(contour, shape=(280, 320)):
    """Each pixel's distance from a contour's centre, in its radii, and its angle."""
    y, x = np.indices(shape)
    offsets = x - contour.x + 1j * (y - contour.y)
    return np.abs(offsets) / contour.radius(np.angle(offsets)), np.angle(offsets)


def target(pupil=PUPIL, iris=IRIS, greys=(30, 110, 190), shape=(280, 320)):
    """A pupil, an iris and a sclera of one grey each, without lids."""
    inner, outer = polar(pupil, shape)[0] <= 1, polar(iris, shape)[0] <= 1
    image = np.select([inner, outer], greys[:2], greys[2]).astype(np.uint8)
    mask = (outer & ~inner) * np.uint8(CLEAR)
    return Eye(cv2.GaussianBlur(image, (0, 0), 1), Geometry(pupil, iris), mask)


def circles(eye):
    return np.array([[c.x, c.y, c.r] for c in (eye.geometry.pupil, eye.geometry.iris)])


def error(found, expected):
    """The largest miss of a coordinate or a radius, as a share of the iris's radius."""
    return np.abs(circles(found) - expected).max() / expected[1, 2]


def overlap(a, b):
    return ((a > 0) & (b > 0)).sum() / ((a > 0) | (b > 0)).sum()
