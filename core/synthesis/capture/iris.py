"""The iris in one photograph: where gaze and dilation put it, and its texture laid between the
pupil and the limbus."""

from dataclasses import dataclass

import cv2
import numpy as np

from collarette.core.compiled import kernel
from collarette.core.eye import Contour, Floats, Grey
from collarette.core.synthesis.capture.brush import Plane, Points
from collarette.core.synthesis.capture.person import Person
from collarette.core.synthesis.capture.shot import Shot
from collarette.core.synthesis.capture.view import View

_PIVOT = 1.7  # iris radii from the iris back to the point about which the eye turns
_PUPIL_DEPTH = 0.06  # iris radii by which the cornea makes the pupil seem to stand forward
_LIMBUS_SQUASH = 0.015  # the visible iris is a little wider than it is tall
_RELAXED = 0.4  # the dilation at which the tissue lies as its texture has it
_RAYS = 256
_ANGLES = np.arange(_RAYS) * (2 * np.pi / _RAYS)
_CIRCLE = np.exp(1j * _ANGLES)
_WAVES = _CIRCLE ** np.arange(2, 10)[:, None]


@dataclass(frozen=True, eq=False)
class Outline:
    """An iris's boundaries in the image, and where the tissue of each angle meets them."""

    pupil: Contour
    iris: Contour
    inner: Points
    outer: Points


def gaze_of(shot: Shot, view: View) -> complex:
    """The sine of the gaze along each axis of the face."""
    sines = np.sin(np.radians([shot.gaze_x, shot.gaze_y])) @ (1, 1j)
    return complex(view.mirror(sines * abs(view.turn) / view.turn))


def iris_centre(gaze: complex) -> complex:
    """Where the iris is on the face."""
    return _PIVOT * gaze


def outline(person: Person, shot: Shot, view: View) -> Outline:
    """Project the pupil and the limbus through gaze, pose and lens."""
    gaze = gaze_of(shot, view)
    circle = view.mirror(_CIRCLE)  # so that angles run clockwise in the image for both eyes
    shift = shot.pupil_shift * np.exp(
        1j * np.radians(shot.pupil_shift_angle) - 1j * np.angle(view.turn)
    )
    pupil = circle * Contour(0, 0, 1, person.pupil_shape).radius(_ANGLES) * shot.dilation
    pupil += person.pupil_centre + view.mirror(shift) + _PUPIL_DEPTH * gaze
    rings = np.array([pupil, circle + _LIMBUS_SQUASH * circle.conj()])
    rings -= gaze * (rings * gaze.conjugate()).real / (1 + np.sqrt(1 - abs(gaze) ** 2))
    inner, outer = view.to_image(rings + iris_centre(gaze))
    return Outline(
        Contour.through(inner.real[::8], inner.imag[::8], len(person.pupil_shape)),
        Contour.through(outer.real[::8], outer.imag[::8]),
        inner,
        outer,
    )


def lay_iris(
    image: Plane,
    labels: Grey,
    opening: Grey,
    texture: Plane,
    outline: Outline,
    person: Person,
    shot: Shot,
    albedo: float,
    rng: np.random.Generator,
) -> None:
    """Darken the lit eyeball in `image` by the texture times `albedo`, and the pupil to black.

    `labels` gets 1 added on the iris and 2 on the pupil, wherever they are between the lids.
    """
    pupil, iris = outline.pupil, outline.iris
    centre = complex(pupil.x, pupil.y)
    limbus_x, limbus_y = iris.points(_ANGLES)
    limbus = limbus_x + 1j * limbus_y - centre

    def by_ray(points: Points, values: Floats) -> Floats:
        return np.interp(_ANGLES, np.angle(points), values, period=2 * np.pi)

    def twist(points: Points) -> Floats:
        return by_ray(points, np.angle(_CIRCLE * points.conj()))

    # Tissue near the pupil gives way most, and some sectors are stiffer than others.
    ripples = (rng.normal(size=(2, len(_WAVES), 2)) @ (1, 1j) @ _WAVES).real / np.sqrt(len(_WAVES))
    slide = shot.stretch * (2.0 * (shot.dilation - _RELAXED) + 0.1 * ripples[0])
    shear = shot.stretch * 0.04 * ripples[1]
    glow = 1 + 0.0035 * shot.light_angle * -_CIRCLE.real
    fade = person.limbus_width * iris.r * (1 + 0.6 * _CIRCLE.imag**2)
    rays = np.array(
        [
            pupil.radius(_ANGLES),
            by_ray(limbus, np.abs(limbus)),
            twist(outline.inner - centre),
            twist(outline.outer - centre),
            slide.clip(-0.8, 0.8),
            shear,
            glow * albedo,
            fade,
        ],
        np.float32,
    ).T
    rays = np.concatenate([rays, rays[:2]])

    margin = fade.max()
    left, top = (max(int(values.min() - margin), 0) for values in (limbus_x, limbus_y))
    right = min(int(limbus_x.max() + margin) + 2, image.shape[1])
    bottom = min(int(limbus_y.max() + margin) + 2, image.shape[0])
    if left < right and top < bottom:
        x, y = np.meshgrid(
            np.arange(left, right, dtype=np.float32) - pupil.x,
            np.arange(top, bottom, dtype=np.float32) - pupil.y,
        )
        radii, angles = cv2.cartToPolar(x, y)
        _lay(image, labels, opening, texture, np.ascontiguousarray(rays), radii, angles, top, left)


@kernel
def _lay(
    image: Plane,
    labels: Grey,
    opening: Grey,
    texture: Plane,
    rays: Plane,
    radii: Plane,
    angles: Plane,
    top: int,
    left: int,
) -> None:
    rows, columns = texture.shape
    for i in range(radii.shape[0]):
        for j in range(radii.shape[1]):
            y, x, radius = top + i, left + j, radii[i, j]
            place = angles[i, j] * (_RAYS / (2 * np.pi))
            ray = int(place)
            if opening[y, x] == 0 or radius > rays[ray, 1] + rays[ray, 7]:
                continue
            inner = rays[ray, 0] + (place - ray) * (rays[ray + 1, 0] - rays[ray, 0])
            outer = rays[ray, 1] + (place - ray) * (rays[ray + 1, 1] - rays[ray, 1])
            if opening[y, x] > 127 and radius < outer:
                labels[y, x] += 2 if radius < inner else 1
            value = 0.0
            if radius > inner - 1:
                depth = min(max((radius - inner) / (outer - inner), 0.0), 1.0)
                slack = depth * (1 - depth)
                angle = (
                    angles[i, j]
                    + rays[ray, 2]
                    + depth * (rays[ray, 3] - rays[ray, 2])
                    + slack * rays[ray, 5]
                )
                u = (angle / (2 * np.pi) + 1) * columns
                v = min(max((depth + slack * rays[ray, 4]) * rows - 0.5, 0.0), rows - 1.001)
                row, u0, u1 = int(v), int(u) % columns, (int(u) + 1) % columns
                near = texture[row, u0] + (u - int(u)) * (texture[row, u1] - texture[row, u0])
                far = texture[row + 1, u0] + (u - int(u)) * (
                    texture[row + 1, u1] - texture[row + 1, u0]
                )
                value = (near + (v - row) * (far - near)) * rays[ray, 6]
                white = min(max((radius - outer) / (2 * rays[ray, 7]) + 0.5, 0.0), 1.0)
                value += white * white * (3 - 2 * white) * (1 - value)
                value *= min(max((radius - inner) / 1.5 + 0.5, 0.0), 1.0)
            image[y, x] *= 1 + opening[y, x] / 255 * (value - 1)
