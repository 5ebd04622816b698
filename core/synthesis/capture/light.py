"""The face as one photograph sees it: posed, lit by the camera's lamps, and glinting."""

import cv2
import numpy as np

from collarette.core.compiled import kernel
from collarette.core.eye import Grey
from collarette.core.synthesis.capture import canvas
from collarette.core.synthesis.capture.brush import Plane, bell, enlarge
from collarette.core.synthesis.capture.face import GLOSS_UNIT, GRAIN_UNIT, SHADE_UNIT, Face
from collarette.core.synthesis.capture.lids import Lids
from collarette.core.synthesis.capture.person import Person
from collarette.core.synthesis.capture.cameras import Rig
from collarette.core.synthesis.capture.shot import Shot
from collarette.core.synthesis.capture.view import View

_CELL = 8  # pixels between the points at which warp and light are worked out; both are smooth


def light_face(
    face: Face,
    person: Person,
    lids: Lids,
    view: View,
    shot: Shot,
    rig: Rig,
    skin: float,
    sclera: float,
    rng: np.random.Generator,
) -> tuple[Plane, Grey]:
    """The light that reaches the camera from skin and eyeball, and the opening between the lids.

    `skin` and `sclera` are their brightness above black in the middle of the beam.
    """
    across, down = (
        np.arange(-_CELL, size + _CELL, _CELL, np.float32) + (_CELL - 1) / 2
        for size in (view.columns, view.rows)
    )
    grid = across + 1j * down[:, None]
    points = view.to_face(grid)
    columns = canvas.column(points.real)
    rows = canvas.row(lids.at_rest(person.lids, points.real, points.imag))
    cells = [(values + 0.5) / canvas.COARSE - 0.5 for values in (columns, rows)]
    relief = face.relief
    slope_x, slope_y, softness = (
        _sample(field, *cells) for field in (relief.slope_x, relief.slope_y, relief.softness)
    )

    lean = float(np.tan(np.radians(shot.light_angle)))
    side = -lean if view.mirrored else lean
    scale = abs(view.turn)
    beam = view.centre + scale * complex(1.2 * lean + rng.normal(0, 0.2), rng.normal(0, 0.25))
    spread = np.abs(grid - beam) / (rig.falloff * scale * shot.distance)
    light = shot.exposure * (1 - 0.45 * side * np.tanh(slope_x)) / (1 + spread**3)
    facing = bell(
        np.hypot(
            slope_x + 0.45 * side + 0.06 * points.real,
            slope_y + 0.05 * points.imag + rng.normal(0, 0.05),
        )
        / 0.3
    )
    sheen = person.gloss * (1.2 * facing + 0.25) * (1 - 0.7 * softness)

    inside = np.s_[_CELL:-_CELL, _CELL:-_CELL]
    layers = _sample(face.layers, enlarge(columns, _CELL)[inside], enlarge(rows, _CELL)[inside])
    image, opening = np.empty(layers.shape[:2], np.float32), np.empty(layers.shape[:2], np.uint8)
    _shine(
        layers.view(np.uint32)[..., 0],
        enlarge(light, _CELL),
        enlarge(sheen, _CELL),
        np.array([skin, sclera, rig.fill], np.float32),
        image,
        opening,
    )
    return image, opening


def _sample(source: np.ndarray, columns: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return cv2.remap(source, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


@kernel
def _shine(
    layers: np.ndarray,
    light: Plane,
    sheen: Plane,
    levels: Plane,
    image: Plane,
    opening: Grey,
) -> None:
    f = np.float32  # a float64 constant would halve the width of the vector instructions
    skin, sclera, fill = levels
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            packed = layers[y, x]
            shade = f(np.int32(packed & 255)) * f(1 / SHADE_UNIT)
            opening[y, x] = (packed >> 8) & 255
            grain = (f(np.int32((packed >> 16) & 255)) - f(128)) * f(1 / GRAIN_UNIT)
            gloss = f(np.int32(packed >> 24)) * f(1 / GLOSS_UNIT) * sheen[y + _CELL, x + _CELL]
            glint = min(max(grain - f(1.3) + f(0.55) * gloss, f(0)), f(2))
            shine = f(1) + gloss * (f(0.05) + f(0.035) * grain + f(0.06) * glint * glint)
            albedo = skin + f(np.int32((packed >> 8) & 255)) * f(1 / 255) * (sclera - skin)
            image[y, x] = (
                (shade + fill * (f(1) - shade)) * albedo * shine * light[y + _CELL, x + _CELL]
            )
