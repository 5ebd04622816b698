"""The skin's grain and mottling, both drawn out along the lines that circle the eye."""

import functools

import cv2
import numpy as np

from collarette.core.eye import Grey, Plane
from collarette.core.planes import blur
from collarette.core.randomness import stream
from collarette.core.synthesis.capture import canvas
from collarette.core.synthesis.capture.brush import enlarge
from collarette.core.synthesis.capture.person import Person

GRAIN_UNIT = 30
"""The standard deviation of grain, whose bytes count from 128."""


_SKINS = ((0.95, 0.4), (1.1, 0.52), (1.15, 0.34), (1.3, 0.45))  # fineness, and width over length
_PLAY = 96  # pixels by which a window may move: more gives more skins, but their lines fit less
_TILE = 512


def grain(person: Person) -> Grey:
    """The tiny bumps that glint, for each pixel of the canvas."""
    fineness, roundness = _SKINS[person.build("grain").integers(len(_SKINS))]
    return _mix(_sheet(fineness, roundness, 1), 1, person.detail("grain"))


def mottling(person: Person, softness: Plane) -> Plane:
    """Uneven brightness, near 1, on the canvas's fine grid.

    Out of focus, where `softness` nears 1, blurred grain adds to it.
    """
    rng = person.detail("mottling")
    fine, broad = (
        _mix(_sheet(fineness, 0.45, canvas.FINE), canvas.FINE, rng) for fineness in (0.28, 0.09)
    )
    strength = person.build("mottling").uniform(0.005, 0.011) / GRAIN_UNIT
    blurred = enlarge(0.8 + 2 * softness, canvas.COARSE // canvas.FINE)
    return 1 + strength * canvas.interior(canvas.FINE) * (
        (fine - np.float32(128)) * blurred + broad - 128
    )


def _mix(sheet: Grey, cell: int, rng: np.random.Generator) -> Grey:
    """Two random windows of a sheet, added: a new pattern at a thirtieth of the cost of drawing."""
    first, second = (
        sheet[top : top + canvas.ROWS // cell, left : left + canvas.COLUMNS // cell]
        for top, left in rng.integers(_PLAY // cell, size=(2, 2))
    )
    weight = np.sqrt(0.5)
    return np.asarray(
        cv2.addWeighted(first, weight, second, weight, 128 * (1 - 2 * weight)), np.uint8
    )


@functools.cache
def _sheet(fineness: float, roundness: float, cell: int) -> Grey:
    """Bumps bent round the eye, on a sheet that is _PLAY pixels larger than the canvas."""
    noise = stream(0, "bumps").standard_normal((_TILE, _TILE), np.float32)
    noise = np.pad(noise, 16, "wrap")
    bumps = (blur(noise, 0.95) - 0.8 * blur(noise, 2.2))[16:-16, 16:-16]
    x, y = canvas.axes(canvas.COARSE, _PLAY // 2)
    y = y - 0.2
    along = x * (roundness + 0.014 * x * x + 0.02 * y.clip(0) ** 2)
    across = y + np.tanh(y / 1.2) * 0.13 * x * x / (1 + 0.04 * x * x + 0.05 * y * y)
    u, v = (
        enlarge(values * fineness * canvas.SCALE, canvas.COARSE // cell)
        for values in (along, across)
    )
    bent = cv2.remap(bumps / bumps.std(), u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    return (128.5 + GRAIN_UNIT * bent).clip(0, 255).astype(np.uint8)
