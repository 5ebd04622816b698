"""The face as one photograph sees it: posed, lit by the camera's lamps, and glinting."""

import functools

import numpy as np
from numpy.typing import NDArray

from collarette.core.compiled import kernel
from collarette.core.eye import Grey, Plane, Points
from collarette.core.planes import sampled
from collarette.core.synthesis.capture import canvas
from collarette.core.synthesis.capture.brush import bell, enlarge
from collarette.core.synthesis.capture.cameras import Rig
from collarette.core.synthesis.capture.face import GLOSS_UNIT, SHADE_UNIT, Face
from collarette.core.synthesis.capture.grain import GRAIN_UNIT
from collarette.core.synthesis.capture.lids import Lids
from collarette.core.synthesis.capture.shot import Shot
from collarette.core.synthesis.capture.view import View

_CELL = 8  # pixels between the points at which warp and light are worked out; both are smooth
_ROUGHNESS = 0.3  # the slope at which skin stops mirroring the lamps; more spreads the glints wider


def light_face(
    face: Face,
    lids: Lids,
    view: View,
    shot: Shot,
    rig: Rig,
    albedos: tuple[float, float],
    rng: np.random.Generator,
) -> tuple[Plane, Grey]:
    """The light that reaches the camera from skin and eyeball, and the opening between the lids.

    `albedos` are the grey levels above black of skin and sclera in the middle of the beam.
    """
    grid = _grid(view.rows, view.columns)
    points = view.to_face(grid)
    x, y = points.real.copy(), points.imag.copy()
    columns = canvas.column(x)
    rows = canvas.row(lids.at_rest(face.person.lids, x, y))
    across, down = ((values + 0.5) / canvas.COARSE - 0.5 for values in (columns, rows))
    slope_x, slope_y, softness = (
        sampled(field, across, down)
        for field in (face.relief.slope_x, face.relief.slope_y, face.relief.softness)
    )

    lean = float(np.tan(np.radians(shot.light_angle)))
    side = -lean if view.mirrored else lean
    beam = view.centre + 0.4 * view.origin
    beam += view.scale * complex(1.2 * lean + rng.normal(0, 0.2), rng.normal(0, 0.25))
    spread = np.abs(grid - beam) / (rig.falloff * view.scale)
    light = shot.exposure * (1 - 0.45 * side * np.tanh(slope_x)) / (1 + spread * spread * spread)
    facing = bell((slope_x + 0.45 * side + 0.06 * x) / _ROUGHNESS)
    facing *= bell((slope_y + rng.normal(0, 0.05) + 0.05 * y) / _ROUGHNESS)
    sheen = face.person.gloss * (1.35 * facing + 0.32) * (1 - 0.8 * softness)

    inside = np.s_[_CELL:-_CELL, _CELL:-_CELL]
    layers = sampled(face.layers, enlarge(columns, _CELL)[inside], enlarge(rows, _CELL)[inside])
    image, opening = np.empty(layers.shape[:2], np.float32), np.empty(layers.shape[:2], np.uint8)
    levels = np.array([*albedos, rig.fill], np.float32)
    _shine(
        layers.view(np.uint32).reshape(image.shape),
        enlarge(light, _CELL),
        enlarge(sheen, _CELL),
        levels,
        image,
        opening,
    )
    return image, opening


@functools.cache
def _grid(rows: int, columns: int) -> Points:
    """The centres of cells that cover the image and one cell more all round."""
    down, across = np.ogrid[-_CELL : rows + _CELL : _CELL, -_CELL : columns + _CELL : _CELL]
    return (across + 1j * down + (1 + 1j) * (_CELL - 1) / 2).astype(np.complex64)


@kernel
def _shine(
    layers: NDArray[np.uint32],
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
            between = np.int32(packed >> 8 & 255)
            grain = (f(np.int32(packed >> 16 & 255)) - f(128)) * f(1 / GRAIN_UNIT)
            gloss = f(np.int32(packed >> 24)) * f(1 / GLOSS_UNIT) * sheen[y + _CELL, x + _CELL]
            gloss /= f(1) + f(0.15) * gloss
            glint = min(max(grain - f(1.3) + f(0.55) * gloss, f(0)), f(1.8))
            shine = f(1) + gloss * (f(0.05) + f(0.037) * grain + f(0.05) * glint * glint)
            albedo = skin + f(between) * f(1 / 255) * (sclera - skin)
            image[y, x] = (
                (shade + fill * (f(1) - shade)) * albedo * shine * light[y + _CELL, x + _CELL]
            )
            opening[y, x] = between
