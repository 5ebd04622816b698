"""Guesses at the two circles, from a search of the whole image at every scale."""

from collections.abc import Iterator

import cv2
import numpy as np

from collarette.core.eye import Contour
from collarette.core.localization import contours
from collarette.core.localization import integro_differential as operator
from collarette.core.localization.pyramid import Pyramid, Window, without_glints

_OCTAVE = operator.circles(4.5 * 2 ** (np.arange(4) / 4), operator.arcs(-67.5, 90, 7))
_DISC_KNEE = 0.05  # log brightness a pixel: lower lets shading count as an edge

_GROWTH = 0.025  # of the radius, from one sample of a ray to the next
_REACHES = 1.1 * np.exp(_GROWTH * np.arange(76))  # in pupil radii
_RAYS = np.exp(1j * np.radians(np.r_[-36:57:4, 124:217:4]))
_DRIFTS = np.array([complex(x, y) for x in range(-7, 8) for y in range(-5, 6) if x * x + y * y < 52])
_PATHS = np.rint((_DRIFTS[:, None] / _RAYS).real).astype(np.int64)
_LIMBUS_KNEE = 0.02
_DRIFT_COST = 0.004

_IRIS_CELLS = 28  # the iris's radius in the view in which its pupil is sought
_PUPILS = operator.circles(_IRIS_CELLS * np.geomspace(0.16, 0.76, 18), operator.arcs(-70, 90, 10))
_PUPIL_KNEE = 0.06


def dark_discs(pyramid: Pyramid, levels: range, count: int) -> list[Contour]:
    """The strongest circles on some levels, best first. Each may be a pupil or a whole iris."""
    found = []
    for level in levels:
        pixels = without_glints(pyramid.levels[level], 3)
        slopes = operator.gradients(pyramid.log(pixels), _DISC_KNEE)
        totals = operator.responses(slopes, _OCTAVE, *map(range, pixels.shape))
        best = totals.max(axis=0)
        for _ in range(count):
            _, strength, _, (x, y) = cv2.minMaxLoc(best)
            radius = float(_OCTAVE.radii[totals[:, y, x].argmax()])
            found.append((strength, Contour(x * 2**level, y * 2**level, radius * 2**level)))
            best[max(y - 4, 0) : y + 5, max(x - 4, 0) : x + 5] = 0
    return [disc for _, disc in sorted(found, key=lambda pair: -pair[0])[:count]]


def readings(pyramid: Pyramid, disc: Contour) -> Iterator[tuple[Contour, Contour]]:
    """The pupil and the limbus if the disc is a pupil, and then if it is an iris."""
    for pupil in (disc, pupil_within(pyramid, disc)):
        pupil = contours.follow(pyramid, pupil, contours.PUPIL, np.ones(contours.RAYS))
        yield pupil, limbus_around(pyramid, pupil)


def limbus_around(pyramid: Pyramid, pupil: Contour) -> Contour:
    """The best limbus for a pupil, judged on the side arcs, which lids seldom cover."""
    centre = complex(pupil.x, pupil.y)
    rays = pyramid.sample(centre + pupil.r * _RAYS[:, None] * _REACHES, pupil.r / 12)
    smooth = cv2.GaussianBlur(pyramid.log(cv2.medianBlur(rays, 5)), (5, 1), 1.2)
    outward = operator.gradients(smooth, _LIMBUS_KNEE)[0]
    outward[:, :5] = 0
    left, right = (
        operator.path_sums(outward[side], _PATHS[:, side].copy(), range(6, len(_REACHES) - 6))
        for side in (slice(0, 24), slice(24, 48))
    )
    totals = (left + right + np.minimum(left, right)) * (1 - _DRIFT_COST * abs(_DRIFTS[:, None]) ** 2)
    drift, reach = np.unravel_index(totals.argmax(), totals.shape)
    radius = pupil.r * _REACHES[6 + reach]
    centre += _DRIFTS[drift] * _GROWTH * radius
    return Contour(float(centre.real), float(centre.imag), float(radius))


def pupil_within(pyramid: Pyramid, iris: Contour) -> Contour:
    """The best pupil for a limbus."""
    window = Window(iris.x, iris.y, iris.r / _IRIS_CELLS, 28)
    cells = without_glints(pyramid.view(window), 5)
    slopes = operator.gradients(pyramid.log(cells), _PUPIL_KNEE)
    return window.to_image(operator.strongest(slopes, _PUPILS, range(23, 34), range(23, 34)))
