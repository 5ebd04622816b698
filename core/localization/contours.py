"""From a circle to the smooth contour that follows an edge."""

from dataclasses import dataclass

import cv2
import numpy as np

from collarette.core.compiled import kernel
from collarette.core.eye import Contour, Floats
from collarette.core.localization.pyramid import Plane, Pyramid, without_glints

RAYS = 64
ANGLES = (np.arange(RAYS) + 0.5) * (2 * np.pi / RAYS)
DIRECTIONS = np.exp(1j * ANGLES)

_STEPS = 41
_TURNS = np.exp(1j * np.outer(ANGLES, np.arange(1, 5)))
_BASIS = np.column_stack([np.ones(RAYS), _TURNS.view(float)])


@dataclass(frozen=True)
class Edge:
    """How to follow one kind of boundary.

    `reach` is the share of the radius searched on each side. `blur` and `glint`, the widest
    bright spot ignored, are in steps of a twentieth of that. `stiffness` holds back the centre
    and each harmonic, in rays' worth of evidence.
    """

    reach: float
    blur: float
    glint: int
    stiffness: tuple[float, ...]


PUPIL = Edge(0.4, 1.2, 9, (0.01, 0.5, 2, 4))
LIMBUS = Edge(0.2, 2.0, 1, (0.1, 6))


def follow(pyramid: Pyramid, circle: Contour, edge: Edge, trust: Floats) -> Contour:
    """The contour along the edge near a circle. `trust` weighs each ray, from 0 to 1."""
    middle = _STEPS // 2
    step = circle.r * edge.reach / middle
    radii = circle.r + step * np.arange(-middle, middle + 1)
    rays = pyramid.sample(complex(circle.x, circle.y) + DIRECTIONS[:, None] * radii, 1.5 * step)
    rays = cv2.morphologyEx(rays, cv2.MORPH_OPEN, np.ones((1, edge.glint), np.uint8))
    smooth = cv2.GaussianBlur(pyramid.log(rays), (0, 3), edge.blur, sigmaY=0.6)
    rises = cv2.Sobel(smooth, -1, 1, 0, ksize=1)

    stiffness = np.diag(np.repeat((0.001, *edge.stiffness), 2)[1:])
    basis = _BASIS[:, : len(stiffness)]
    fit = np.zeros(len(stiffness))
    places, strengths = np.empty(RAYS), np.empty(RAYS)
    for tolerance in (9.0, 5.0, 3.0, 2.0):
        expected = middle + basis @ fit
        _nearest_peaks(rises, expected, 1.5 * tolerance, places, strengths)
        typical = strengths @ trust / trust.sum() + 1e-9
        weights = trust * np.minimum(strengths / typical, 1) ** 2
        weights /= 1 + ((places - expected) / tolerance) ** 4
        weighted = basis.T * weights
        fit = np.linalg.solve(weighted @ basis + stiffness, weighted @ (places - middle))
    centre, *harmonics = (step * fit[1:]).view(complex).tolist()
    radius = float(np.clip(circle.r + step * fit[0], radii[0], radii[-1]))
    return Contour(circle.x + centre.real, circle.y + centre.imag, radius, tuple(harmonics))


@kernel
def _nearest_peaks(
    rises: Plane, expected: Floats, spread: float, places: Floats, strengths: Floats
) -> None:
    for ray in range(len(rises)):
        best, places[ray], strengths[ray] = 0.0, expected[ray], 0.0
        for i in range(1, rises.shape[1] - 1):
            before, rise, after = rises[ray, i - 1], rises[ray, i], rises[ray, i + 1]
            if rise > before and rise >= after:
                place = i + 0.5 * (after - before) / (2 * rise - before - after)
                merit = rise / (1 + ((place - expected[ray]) / spread) ** 2) ** 2
                if merit > best:
                    best, places[ray], strengths[ray] = merit, place, rise
