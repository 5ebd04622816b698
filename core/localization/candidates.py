"""Guesses at the two circles, from a search of the whole image at every scale."""

from collections.abc import Iterator

import cv2
import numpy as np

from collarette.core.eye import Contour
from collarette.core.localization import integro_differential as operator
from collarette.core.localization.pyramid import Pyramid, Window, without_glints

_OCTAVE = operator.circles(4.5 * 2 ** (np.arange(4) / 4), operator.arcs(-67.5, 90, 7))
_DISC_KNEE = 0.05  # log brightness a pixel: lower lets shading count as an edge

_PUPIL_CELLS = 8  # the pupil's radius in the view in which its limbus is sought
_LIMBI = operator.circles(_PUPIL_CELLS * np.geomspace(1.3, 5.6, 32), operator.arcs(-30, 50, 10))
_LIMBUS_KNEE = 0.02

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
    yield disc, limbus_around(pyramid, disc)
    yield pupil_within(pyramid, disc), disc


def limbus_around(pyramid: Pyramid, pupil: Contour) -> Contour:
    """The best limbus for a pupil, judged on the side arcs, which lids seldom cover."""
    window = Window(pupil.x, pupil.y, pupil.r / _PUPIL_CELLS, 50)
    cells = cv2.medianBlur(pyramid.view(window), 3)
    slopes = operator.gradients(pyramid.log(cells), _LIMBUS_KNEE)
    return window.to_image(operator.strongest(slopes, _LIMBI, range(48, 53), range(47, 54)))


def pupil_within(pyramid: Pyramid, iris: Contour) -> Contour:
    """The best pupil for a limbus."""
    window = Window(iris.x, iris.y, iris.r / _IRIS_CELLS, 28)
    cells = without_glints(pyramid.view(window), 5)
    slopes = operator.gradients(pyramid.log(cells), _PUPIL_KNEE)
    return window.to_image(operator.strongest(slopes, _PUPILS, range(23, 34), range(23, 34)))
