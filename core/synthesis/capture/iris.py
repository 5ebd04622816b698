"""The iris in one photograph: where gaze and dilation put it, and how its texture lies there."""

from dataclasses import dataclass

import cv2
import numpy as np

from collarette.core.compiled import kernel
from collarette.core.eye import Contour, Floats, Grey, Plane, Points
from collarette.core.planes import clamp
from collarette.core.synthesis.capture.person import Person
from collarette.core.synthesis.capture.shot import Shot
from collarette.core.synthesis.capture.truth import IRIS, PUPIL
from collarette.core.synthesis.capture.view import View

PIVOT = 1.7
"""Iris radii from the iris back to the point about which the eye turns."""

_PUPIL_DEPTH = 0.06  # iris radii by which the cornea makes the pupil seem to stand forward
_LIMBUS_SQUASH = 0.015  # the visible iris is a little wider than it is tall
_LIMBUS_TERMS = 3  # harmonics that hold the limbus to a tenth of a pixel behind any allowed lens
_RELAXED = 0.4  # the dilation at which the tissue lies as its texture has it
_WIDEST = 0.78  # the dilation at which every pupil is centred
_PUPIL_EDGE = 2.0  # pixels over which the pupil's edge is smoothed
_RAYS = 256
_ANGLES = np.arange(_RAYS) * (2 * np.pi / _RAYS)
_CIRCLE = np.exp(1j * _ANGLES)
_WAVES = _CIRCLE ** np.arange(2, 10)[:, None]


@dataclass(frozen=True, eq=False)
class Outline:
    """An iris's boundaries in the image, and the same along rays from the pupil's centre."""

    pupil: Contour
    iris: Contour
    inner: Floats
    """Pixels along each ray to the pupil's edge."""
    outer: Floats
    """Pixels along each ray to the limbus."""
    inner_twist: Floats
    """Radians from each ray to the angle in the texture of the tissue at the pupil's edge."""
    outer_twist: Floats
    """The same for the tissue at the limbus."""


def outline(person: Person, shot: Shot, view: View, gaze: complex) -> Outline:
    """Project the pupil and the limbus through gaze (its sines, x + iy), pose and lens.

    The iris is then drawn from the resulting contours, so they are exact by construction.
    """
    circle = view.mirror(_CIRCLE)  # so that angles run clockwise in the image for both eyes
    shift = view.direction(shot.pupil_shift * np.exp(1j * np.radians(shot.pupil_shift_angle)))
    pupil = circle * Contour(0, 0, 1, person.pupil_shape).radius(_ANGLES) * shot.dilation
    room = min((_WIDEST - shot.dilation) / 0.2, 1)  # a wide pupil has less room to be off centre
    pupil += room * person.pupil_centre + shift + _PUPIL_DEPTH * gaze
    rings = np.array([pupil, circle + _LIMBUS_SQUASH * circle.conj()])
    rings -= gaze * (rings * gaze.conjugate()).real / (1 + np.sqrt(1 - abs(gaze) ** 2))
    inner, outer = view.to_image(rings + PIVOT * gaze)
    pupil_contour, iris = _contour(inner, len(person.pupil_shape)), _contour(outer, _LIMBUS_TERMS)
    centre = pupil_contour.centre
    limbus = iris.points(_ANGLES) - centre
    inner_twist, outer_twist = (
        _by_ray(ring, np.angle(_CIRCLE * ring.conj())) for ring in (inner - centre, outer - centre)
    )
    return Outline(
        pupil_contour,
        iris,
        pupil_contour.radius(_ANGLES),
        _by_ray(limbus, np.abs(limbus)),
        inner_twist,
        outer_twist,
    )


def lay_iris(
    image: Plane,
    parts: Grey,
    opening: Grey,
    texture: Plane,
    outline: Outline,
    limbus_width: float,
    shot: Shot,
    rng: np.random.Generator,
) -> None:
    """Multiply the lit eyeball by the texture, darken the pupil, and mark both in `parts`.

    `texture` is brightness relative to the sclera, and `limbus_width` is in iris radii.
    """
    # Tissue near the pupil gives way most, and some sectors are stiffer than others.
    sizes = rng.standard_normal((2, 2 * len(_WAVES))).view(complex) / np.sqrt(len(_WAVES))
    ripples = (sizes @ _WAVES).real
    slide = clamp(shot.stretch * (2 * (shot.dilation - _RELAXED) + 0.1 * ripples[0]), -0.8, 0.8)
    shear = shot.stretch * 0.04 * ripples[1]
    glow = 1 - 0.0035 * shot.light_angle * _CIRCLE.real  # the cornea focuses light on the far side
    fade = limbus_width * outline.iris.r * (1 + 0.6 * _CIRCLE.imag**2)
    rays = np.empty((_RAYS + 2, 8), np.float32)
    rays[:_RAYS].T[:] = (
        outline.inner,
        outline.outer,
        outline.inner_twist,
        outline.outer_twist,
        slide,
        shear,
        glow,
        fade,
    )
    rays[_RAYS:] = rays[:2]

    pupil, reach = outline.pupil, (outline.outer + fade) * _CIRCLE
    left, right = (
        max(int(pupil.x + reach.real.min()), 0),
        min(int(pupil.x + reach.real.max()) + 2, image.shape[1]),
    )
    top, bottom = (
        max(int(pupil.y + reach.imag.min()), 0),
        min(int(pupil.y + reach.imag.max()) + 2, image.shape[0]),
    )
    if left < right and top < bottom:
        x, y = np.empty((2, bottom - top, right - left), np.float32)
        x[:] = np.arange(left, right, dtype=np.float32) - pupil.x
        y[:] = np.arange(top, bottom, dtype=np.float32)[:, None] - pupil.y
        wrapped = np.asarray(cv2.copyMakeBorder(texture, 0, 1, 0, 1, cv2.BORDER_WRAP), np.float32)
        radii, angles = (np.asarray(values, np.float32) for values in cv2.cartToPolar(x, y))
        _lay(image, parts, opening, wrapped, rays, radii, angles, top, left)


def _by_ray(points: Points, values: Floats) -> Floats:
    """Values at points that go once round the origin clockwise, resampled at the rays."""
    angles = _ANGLES + np.angle(points * _CIRCLE.conj())
    turns = np.concatenate([angles - 2 * np.pi, angles, angles + 2 * np.pi])
    return np.interp(_ANGLES, turns, np.concatenate([values, values, values]))


def _contour(points: Points, terms: int) -> Contour:
    """The contour of `terms` harmonics through points that are dense and evenly spread."""
    centre = complex(points.mean())
    radii = _by_ray(points - centre, np.abs(points - centre))
    harmonics = _WAVES[:terms] @ radii * (2 / _RAYS)
    return Contour(centre.real, centre.imag, float(radii.mean()), tuple(harmonics.tolist()))


@kernel
def _lay(
    image: Plane,
    parts: Grey,
    opening: Grey,
    texture: Plane,
    rays: Plane,
    radii: Plane,
    angles: Plane,
    top: int,
    left: int,
) -> None:
    f, u = np.float32, np.uint32  # unsigned indices skip the check for negative ones
    zero, one = f(0), f(1)
    rows, columns = f(texture.shape[0] - 1), f(texture.shape[1] - 1)
    for i in range(radii.shape[0]):
        for j in range(radii.shape[1]):
            y, x, radius = u(top + i), u(left + j), radii[i, j]
            place = angles[i, j] * f(_RAYS / (2 * np.pi))
            ray = u(place)
            if opening[y, x] == 0 or radius > rays[ray, 1] + rays[ray, 7]:
                continue
            inner = rays[ray, 0] + (place - f(ray)) * (rays[u(ray + 1), 0] - rays[ray, 0])
            outer = rays[ray, 1] + (place - f(ray)) * (rays[u(ray + 1), 1] - rays[ray, 1])
            if opening[y, x] > 127 and radius < outer:
                parts[y, x] = PUPIL if radius < inner else IRIS
            value = zero
            if radius > inner - f(_PUPIL_EDGE / 2):
                depth = min(max((radius - inner) / (outer - inner), zero), one)
                slack = depth * (one - depth)
                twist = rays[ray, 2] + depth * (rays[ray, 3] - rays[ray, 2]) + slack * rays[ray, 5]
                turn = (angles[i, j] + twist) * f(0.5 / np.pi)
                across = min((turn - np.floor(turn)) * columns, columns - f(0.01))
                down = min(max((depth + slack * rays[ray, 4]) * rows - f(0.5), zero), rows - one)
                row, column = u(down), u(across)
                a, b = texture[row, column], texture[row, u(column + 1)]
                c, d = texture[u(row + 1), column], texture[u(row + 1), u(column + 1)]
                near, far = a + (across - f(column)) * (b - a), c + (across - f(column)) * (d - c)
                value = (near + (down - f(row)) * (far - near)) * rays[ray, 6]
                white = max((radius - outer) / rays[ray, 7] + one, zero) * f(0.5)
                value += white * white * (f(3) - f(2) * white) * (one - value)
                value *= min((radius - inner) * f(1 / _PUPIL_EDGE) + f(0.5), one)
            image[y, x] *= one + f(opening[y, x]) * f(1 / 255) * (value - one)
