"""From a circle to the smooth contour that follows its edge."""

import functools

import cv2
import numpy as np

from collarette.core.compiled import kernel
from collarette.core.eye import Contour, Floats, Grey, Plane, Points
from collarette.core.localization.pyramid import Pyramid, inside
from collarette.core.planes import quantiles

RAYS = 64
ANGLES = (np.arange(RAYS) + 0.5) * (2 * np.pi / RAYS)
DIRECTIONS = np.exp(1j * ANGLES)

_MIDDLE = 20  # a ray has this many samples on each side of the circle
_NEAR = slice(_MIDDLE - 5, _MIDDLE + 6)
_TURNS = np.exp(1j * np.outer(ANGLES, np.arange(1, 5)))
_BASIS = np.vstack([np.ones(RAYS), _TURNS.view(float).T])

# Stiffness holds back the radius, the centre's x and y, and then each harmonic's two parts. It is
# in rays' worth of evidence: more bridges a lid better, less follows an odd shape better.
_PUPIL_STIFFNESS = np.array([0.001, 0.01, 0.01, 1, 1, 4, 4, 8, 8])
_LIMBUS_STIFFNESS = np.array([0.001, 0.1, 6, 10, 10])
_LONE_STIFFNESS = np.array([0.001, 0.1, 0.1, 10, 10])  # of a limbus with no pupil to keep to
_PUPIL_REACH, _LIMBUS_REACH = 0.4, 0.2  # share of the radius searched on each side
_LIMBUS_KNEE = 1.5  # times the limbus's own rise; more lets lids pull, and less lets noise
_FAINTEST = 1e-3  # rise in log brightness, for rays that show no edge at all
_GLINT = np.ones((1, 13), np.uint8)
_GLARE = 1.6  # times the iris's grey; a ray that is brighter crosses a reflection


@functools.lru_cache(maxsize=8)  # every step asks for the same two
def outline(contour: Contour) -> Points:
    """The points at which the rays cross a contour."""
    points = contour.points(ANGLES)
    points.flags.writeable = False
    return points


def rings(contour: Contour, factors: Floats) -> Points:
    """The outline scaled about its centre by each factor: ray x factor."""
    return contour.centre + (outline(contour) - contour.centre)[:, None] * factors


def follow_pupil(pyramid: Pyramid, circle: Contour, trust: Floats | float = 1.0) -> Contour:
    """The pupil's boundary near a circle. `trust` weighs each ray, from 0 to 1."""
    step = circle.r * _PUPIL_REACH / _MIDDLE
    rays = cv2.morphologyEx(_rays(pyramid, circle, step), cv2.MORPH_OPEN, _GLINT)
    (iris,) = quantiles(rays[:, -6], 0.5)
    trust = trust * np.where(rays[:, _NEAR].max(axis=1) > _GLARE * iris + 10, 0.05, 1)
    rises = _rises(np.minimum(rays, iris, dtype=np.float32), 1.3)
    return _fit(circle, step, rises, trust, _PUPIL_STIFFNESS, np.zeros(len(_PUPIL_STIFFNESS)))


def follow_limbus(
    pyramid: Pyramid, circle: Contour, pupil: Contour | None, trust: np.ndarray, *, lids: bool
) -> Contour:
    """The limbus near a circle. `trust` weighs each ray; what they leave open follows any pupil.

    `lids` says that trusted rays may also cross a lid's margin. Where they do not, damping strong
    edges only lets more that is not an eye pass for one.
    """
    step = circle.r * _LIMBUS_REACH / _MIDDLE
    rises = _rises(pyramid.log(cv2.medianBlur(_rays(pyramid, circle, step), 3)), 2.2)
    offset = ((pupil or circle).centre - circle.centre) / step
    rest = np.array([0, offset.real, offset.imag, 0, 0])
    trust = trust * inside(outline(circle), pyramid.levels[0].shape).astype(float)
    stiffness = _LIMBUS_STIFFNESS if pupil else _LONE_STIFFNESS
    return _fit(circle, step, _saturated(rises, trust) if lids else rises, trust, stiffness, rest)


def _saturated(rises: Plane, trust: Floats) -> Plane:
    """No edge counts for much more than the limbus does on the most trusted rays.

    A lid's margin can be ten times as steep as a faint limbus, and would pull the fit out to it.
    """
    (usual,) = quantiles(rises[trust == trust.max(), _NEAR].max(axis=1), 0.5)
    knee = _LIMBUS_KNEE * max(usual, _FAINTEST)
    return rises / np.sqrt(1 + np.square(rises / knee))


def _rays(pyramid: Pyramid, circle: Contour, step: float) -> Grey:
    radii = circle.r + step * np.arange(-_MIDDLE, _MIDDLE + 1)
    return pyramid.sample(circle.centre + DIRECTIONS[:, None] * radii, 1.5 * step)


def _rises(rays: Plane, blur: float) -> Plane:
    smooth = cv2.GaussianBlur(rays, (0, 3), blur, sigmaY=0.6)
    return np.asarray(cv2.Sobel(smooth, -1, 1, 0, ksize=1), np.float32)


def _fit(
    circle: Contour, step: float, rises: Plane, trust: Floats, stiffness: Floats, rest: Floats
) -> Contour:
    terms = np.zeros(len(stiffness))
    _settle(rises, trust, _BASIS, stiffness, rest, terms, np.zeros((3, RAYS)))
    centre, *harmonics = (step * terms[1:]).view(complex).tolist()
    radius = float(circle.r + step * terms[0])
    return Contour(circle.x + centre.real, circle.y + centre.imag, radius, tuple(harmonics))


@kernel
def _settle(
    rises: Plane,
    trust: Floats,
    basis: Floats,
    stiffness: Floats,
    rest: Floats,
    terms: Floats,
    scratch: Floats,
) -> None:
    """Fit Fourier terms to each ray's nearest edge, ever less tolerant of rays that disagree."""
    curve, misses, weights = scratch[0], scratch[1], scratch[2]
    for tolerance in (8.0, 5.0, 3.5, 2.5, 2.0):
        typical = total = 1e-9
        for ray in range(RAYS):
            best = misses[ray] = weights[ray] = 0.0
            for i in range(1, 2 * _MIDDLE):
                before, rise, after = rises[ray, i - 1], rises[ray, i], rises[ray, i + 1]
                if rise > before and rise >= after:
                    peak = i - _MIDDLE + 0.5 * (after - before) / (2 * rise - before - after)
                    miss = peak - curve[ray]
                    doubt = 1 + miss * miss / (2 * tolerance * tolerance)
                    if rise > best * doubt * doubt:
                        best, misses[ray], weights[ray] = rise / (doubt * doubt), miss, rise
            typical += trust[ray] * weights[ray]
            total += trust[ray]
        for ray in range(RAYS):
            strength, miss = min(weights[ray] * total / typical, 1.0), misses[ray] / tolerance
            weights[ray] = trust[ray] * strength * strength / (1 + miss * miss * miss * miss)
        for _ in range(12):  # weighted least squares, one term at a time
            for term in range(len(terms) if tolerance < 4 else 3):  # a circle first
                pull, inertia = stiffness[term] * (rest[term] - terms[term]), stiffness[term]
                for ray in range(RAYS):
                    pull += weights[ray] * basis[term, ray] * misses[ray]
                    inertia += weights[ray] * basis[term, ray] * basis[term, ray]
                terms[term] += pull / inertia
                for ray in range(RAYS):
                    curve[ray] += basis[term, ray] * pull / inertia
                    misses[ray] -= basis[term, ray] * pull / inertia
