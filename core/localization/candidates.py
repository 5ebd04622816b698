"""Guesses at the two circles, from a search of the whole image at every scale."""

import cv2
import numpy as np

from collarette.core.eye import Contour
from collarette.core.localization import integro_differential as operator
from collarette.core.localization.pyramid import Pyramid, Window, without_glints

# A knee is a gradient in log brightness a sample. Lower lets shading count as an edge, and higher
# lets one strong stretch outweigh a faint whole.
_OCTAVE = operator.circles(4.5 * 2 ** (np.arange(4) / 4), operator.arcs(-67.5, 90, 7))
_DISC_KNEE = 0.08

_GROWTH = 0.025  # of the radius, from one sample of a ray to the next
_REACHES = np.exp(_GROWTH * np.arange(80))  # in pupil radii
_NEAREST = 9  # samples, at which the pupil is 0.8 of the iris
_RAYS = np.exp(1j * np.radians(np.r_[-30:51:4, 130:211:4]))
_DRIFTS = np.array(
    [complex(x, y) for x in range(-7, 8) for y in range(-4, 5) if x * x + y * y < 52]
)
_RIGHT, _LEFT = (np.rint((_DRIFTS[:, None] / r).real).astype(np.int64) for r in np.split(_RAYS, 2))
_DRIFT_PRIOR = 1 - 0.004 * _DRIFTS.real[:, None] ** 2 - 0.008 * _DRIFTS.imag[:, None] ** 2
_LIMBUS_KNEE = 0.025

_IRIS_CELLS = 28  # the iris's radius in the view in which its pupil is sought
_PUPILS = operator.circles(_IRIS_CELLS * np.geomspace(0.18, 0.7, 16), operator.arcs(-70, 90, 10))
_PUPIL_KNEE = 0.06
_PUPIL_DRIFT = 0.28  # of a disc's radius, by which its centre may miss its pupil's


def dark_discs(pyramid: Pyramid, levels: range, count: int) -> list[Contour]:
    """The strongest circles on some levels, best first. Each may be a pupil or a whole iris."""
    found = []
    for level in levels:
        pixels = without_glints(pyramid.levels[level], 5 if level == levels.start else 3)
        slopes = operator.gradients(pyramid.log(pixels), _DISC_KNEE)
        totals = operator.responses(slopes, _OCTAVE, *map(range, pixels.shape))
        best = totals.max(axis=0)
        for _ in range(count):
            _, strength, _, (x, y) = cv2.minMaxLoc(best)
            radius = float(_OCTAVE.radii[totals[:, y, x].argmax()])
            found.append((strength, Contour(x * 2**level, y * 2**level, radius * 2**level)))
            best[max(y - 4, 0) : y + 5, max(x - 4, 0) : x + 5] = 0
    return [disc for _, disc in sorted(found, key=lambda pair: -pair[0])[:count]]


def limbus_around(pyramid: Pyramid, pupil: Contour, farthest: float = 6.3) -> Contour:
    """The best limbus within `farthest` pupil radii, judged on the side arcs, which lids spare."""
    centre = pupil.centre
    rays = pyramid.sample(centre + pupil.r * _RAYS[:, None] * _REACHES, pupil.r / 12)
    smooth = cv2.GaussianBlur(pyramid.log(cv2.medianBlur(rays, 3)), (7, 1), 1.3)
    outward = operator.gradients(smooth, _LIMBUS_KNEE)[0]
    # The pupil's own edge fades outwards. Only what rises again after it can be the limbus.
    outward[:, :2] = 1
    outward -= np.maximum(np.minimum.accumulate(outward, axis=1), 0)
    tried = range(_NEAREST, _REACHES.searchsorted(farthest))
    right = operator.path_sums(outward[: len(_RAYS) // 2], _RIGHT, tried)
    left = operator.path_sums(outward[len(_RAYS) // 2 :], _LEFT, tried)
    totals = (left + right + np.minimum(left, right)) * _DRIFT_PRIOR
    drift, reach = divmod(int(totals.argmax()), len(tried))
    radius = float(pupil.r * _REACHES[tried[reach]])
    centre += complex(_DRIFTS[drift]) * _GROWTH * radius
    return Contour(centre.real, centre.imag, radius)


def pupil_within(pyramid: Pyramid, iris: Contour) -> Contour:
    """The best pupil within a disc that may be a whole iris."""
    window = Window(iris.x, iris.y, iris.r / _IRIS_CELLS, _IRIS_CELLS)
    cells = without_glints(pyramid.view(window), 7)
    slopes = operator.gradients(pyramid.log(cv2.GaussianBlur(cells, (3, 3), 0)), _PUPIL_KNEE)
    reach = round(_PUPIL_DRIFT * _IRIS_CELLS)
    centres = range(window.half - reach, window.half + reach + 1)
    return window.to_image(operator.strongest(slopes, _PUPILS, centres, centres))
