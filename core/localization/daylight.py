"""The boundaries of an iris in visible light, where the limbus is plain and the pupil faint."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from collarette.core.eye import Contour, Grey
from collarette.core.localization import contours
from collarette.core.localization import integro_differential as operator
from collarette.core.localization.pyramid import Pyramid, Window, as_grey, without_glints
from collarette.core.planes import blur

_SURVEYED = 100  # pixels along the shorter side, from which the median is taken
_USUAL_RED = 165  # the grey of skin for which the signs in colour were set
_GAMMAS = (0.5, 2)  # a stronger curve would distort the colours of a picture that is merely dark

_OPEN = np.sin(contours.ANGLES) > -0.3  # the rays that the upper lid and its lashes spare
_SETTLING = 3  # rounds

_CELLS = 28  # the iris's radius in the view in which its pupil is sought
_GLINT = 9  # cells; more fills wider reflections, and wears away more of the iris's detail
_KNEE = 2  # times the iris's median gradient, so that contrast and gamma do not count
_CENTRES = range(_CELLS - 5, _CELLS + 6)
_PUPILS = operator.circles(_CELLS * np.geomspace(0.16, 0.7, 23), operator.arcs(-70, 90, 14))
_TRIED = np.array(np.meshgrid(_PUPILS.radii, _CENTRES, _CENTRES, indexing="ij"))

_USUAL_DILATION = 0.3
_SIZE_SPREAD, _PLACE_SPREAD = 0.3, 0.06  # among eyes: of the log of the radius, and in iris radii
_LOG_PRIOR = -0.5 * (
    (np.log(_TRIED[0] / (_USUAL_DILATION * _CELLS)) / _SIZE_SPREAD) ** 2
    + ((_TRIED[1:] / _CELLS - 1) ** 2).sum(axis=0) / _PLACE_SPREAD**2
)
_EDGE_WEIGHT = 20  # log odds of an edge all round; more follows faint pupils, and reflections too
_PLAIN_EDGE = 0.92  # of a perfect edge; fainter ones, followed, wander


@dataclass(frozen=True, eq=False)
class Colour:
    """An RGB image at a standard gamma, and the pyramid of its red channel."""

    pixels: Grey
    red: Pyramid

    @classmethod
    def of(cls, pixels: Grey) -> Self:
        """The gamma is the one that brings the median red, which is skin's, to the usual."""
        stride = max(min(pixels.shape[:2]) // _SURVEYED, 1)
        median = np.clip(np.median(pixels[::stride, ::stride, 0]), 1, 254)
        gamma = np.clip(np.log(_USUAL_RED / 255) / np.log(median / 255), *_GAMMAS)
        curve = np.rint(255 * np.linspace(0, 1, 256) ** gamma).astype(np.uint8)
        levelled = np.asarray(cv2.LUT(pixels, curve), np.uint8)
        return cls(levelled, Pyramid(as_grey(levelled)))


def usual_pupil(iris: Contour) -> Contour:
    """Where a pupil is in daylight, before looking."""
    return Contour(iris.x, iris.y, _USUAL_DILATION * iris.r)


def limbus(pyramid: Pyramid, iris: Contour) -> Contour:
    """The limbus near a guess, by its own edge alone."""
    for _ in range(_SETTLING):
        iris = contours.follow_limbus(pyramid, iris, None, _OPEN, lids=True)
    return iris


def pupil(pyramid: Pyramid, iris: Contour) -> tuple[Contour, bool]:
    """The mean of all circles, each weighed by its edge and by how usual a pupil it is.

    The best circle alone would jump about in a faint pupil. A hidden one comes out as the usual.
    Also says whether the edge is plain enough to be followed.
    """
    window = Window(iris.x, iris.y, iris.r / _CELLS, _CELLS)
    cells = blur(pyramid.log(without_glints(pyramid.view(window), _GLINT)), 1)
    middle = np.s_[_CELLS * 2 // 3 : _CELLS * 5 // 3, _CELLS // 2 : _CELLS * 3 // 2 + 1]
    grain = float(np.median(np.hypot(*operator.gradients(cells, None))[middle]))
    edges = operator.responses(
        operator.gradients(cells, _KNEE * grain + 1e-4), _PUPILS, _CENTRES, _CENTRES
    )
    weights = np.exp(_EDGE_WEIGHT * edges + _LOG_PRIOR)
    r, y, x = ((_TRIED * weights).sum(axis=(1, 2, 3)) / weights.sum()).tolist()
    return window.to_image(Contour(x, y, r)), bool(edges.max() > _PLAIN_EDGE)
