"""The broad shape of the face round an eye, and its shading under a light beside the lens."""

from dataclasses import dataclass

import numpy as np

from collarette.core.eye import Floats, Plane
from collarette.core.planes import blur, ramp
from collarette.core.synthesis.capture import canvas
from collarette.core.synthesis.capture.brush import bell, clouds
from collarette.core.synthesis.capture.person import Person, Vary


@dataclass(frozen=True, eq=False)
class Relief:
    """Fields on the canvas's coarse grid."""

    slope_x: Plane
    slope_y: Plane
    shade: Plane
    """Brightness of the skin, near 1 round the eye."""
    softness: Plane
    """0 in the plane of focus, towards 1 far from it."""


@dataclass(frozen=True, eq=False)
class _Bearings:
    """Where each cell of the coarse grid lies, in iris radii."""

    x: Floats
    y: Floats
    above: Floats
    """Height above the upper lid's arch, carried on past the corners."""
    below: Floats
    """Likewise, depth below the lower lid."""
    flank: Floats
    """How far up the side of the nose."""
    canthus: Floats
    """1 on the ridge of skin that curves round the inner corner (the epicanthic fold)."""


def sculpt(person: Person) -> Relief:
    """Shape the face, and shade it by its slopes and hollows."""
    vary, detail = person.build("relief").uniform, person.detail("relief")
    at = _bearings(person, vary)
    interior = canvas.interior(canvas.COARSE)
    height = _height(person, at, vary) + 0.028 * interior * clouds(detail, interior.shape, 14)
    slope_y, slope_x = np.array(np.gradient(blur(height, 1), canvas.COARSE / canvas.SCALE))

    # Near-infrared light spreads far under the skin, so slopes darken it only gently.
    facing = (1 + (slope_x - 0.05) ** 2 + (slope_y + vary(-0.1, 0.15)) ** 2) ** -0.5
    nearness = 1 + 0.09 * (height - 0.6).clip(-4, 0.5)
    blotches = 0.016 * clouds(detail, height.shape, 6) + 0.006 * clouds(detail, height.shape, 2)
    shade = (0.22 + 0.88 * blur(facing, 1.2)) * nearness * (1 + interior * blotches)
    shade *= _highlights(at, vary) * _hollows(person, at, vary)
    return Relief(slope_x, slope_y, shade, softness=ramp(np.abs(height - 0.7), 0.25, 2.0))


def _bearings(person: Person, vary: Vary) -> _Bearings:
    x, y = canvas.axes(canvas.COARSE)
    top, bottom = np.ravel(person.lids.margins(np.zeros(1))).tolist()
    inward, down = person.lids.inner.real - x, y - person.lids.inner.imag
    round_corner = np.hypot(inward + 0.55, 0.7 * (down + 0.1))
    return _Bearings(
        x,
        y,
        above=top + vary(0.12, 0.2) * (x - 0.05) ** 2 / (1 + 0.04 * x * x) - y,
        below=y - bottom + vary(0.12, 0.19) * (x + 0.25) ** 2 / (1 + 0.03 * x * x),
        flank=inward + vary(0.15, 0.35) * (np.hypot(down + 0.6, 0.9) - 0.9),
        canthus=bell((round_corner - 0.85) / 0.25) * ramp(inward, -0.9, 0) * ramp(down, 1, 0.2),
    )


def _height(person: Person, at: _Bearings, vary: Vary) -> Floats:
    """Iris radii towards the camera."""
    x, y = at.x, at.y
    lid_span = bell((x + 0.1) ** 2 / 4.5)
    temple = -vary(0.045, 0.11) * (x + 0.3).clip(0) ** 2.3
    globe = vary(0.55, 1.0) * bell(np.hypot((x + 0.05) / 2.1, (y - 0.1) / 1.9) ** 1.4)
    brow = vary(0.25, 0.8) * ramp(at.above, 0.5, 2.6) - 0.09 * (-y - 2).clip(0) ** 1.7
    nose = vary(0.5, 1.5) * ramp(at.flank, -0.1, vary(2.2, 3.2))
    cheek = vary(0.1, 0.55) * ramp(at.below, 0.8, 2.6)
    lower_roll = vary(0.08, 0.24) * bell(at.below / vary(0.35, 0.55) - 1) * lid_span
    hood = vary(0.08, 0.25) * bell((at.above - person.crease[1] - 0.55) / 0.65) * lid_span
    return temple + globe + brow + nose + cheek + lower_roll + hood + vary(0, 0.1) * at.canthus


def _highlights(at: _Bearings, vary: Vary) -> Floats:
    """Thick skin near the lamps returns more light than its slope explains."""
    nose = vary(0.05, 0.3) * ramp(at.flank, 0.1, 1.3) * ramp(at.y, -1.5, 1)
    upper_lid = vary(0.05, 0.2) * bell((at.above - 1) / 1.1) * bell(at.x / 1.7)
    lower_lid = vary(0.02, 0.12) * bell((at.below - 0.5) / 0.4) * bell(at.x / 1.2)
    return 1 + nose + upper_lid + lower_lid + vary(0.02, 0.13) * at.canthus


def _hollows(person: Person, at: _Bearings, vary: Vary) -> Floats:
    """Hollows return less."""
    x, y, inner, outer = at.x, at.y, person.lids.inner, person.lids.outer
    bag = bell((at.below - vary(0.85, 1.3) + 0.12 * x.clip(-3, 0)) / vary(0.2, 0.42))
    bag *= vary(0.04, 0.22) * bell((x - vary(-1.6, 0.6)) / 2) * ramp(y, 0.4, 1.2)
    socket = bell((at.above - person.crease[1] - vary(0.15, 0.5)) / 0.6)
    socket *= vary(0.04, 0.22) * bell((x + 2) / 1.2) * ramp(y, 0.9, -0.3)
    trough = y - inner.imag - 0.25 - vary(0.7, 1.3) * (x - inner.real + 0.15)
    trough = vary(0.03, 0.16) * bell(trough / vary(0.25, 0.5)) * bell((y - inner.imag) / 0.7 - 1)
    past = x - outer.real - 0.45
    corner = vary(0.1, 0.38) * bell(past / 0.9) * bell((y - outer.imag + 0.1 - 0.25 * past) / 0.65)
    temple = vary(0.1, 0.6) * ramp(x - 0.25 * y, 1.6, 4.2)
    return (1 - bag) * (1 - socket) * (1 - trough) * (1 - corner) * (1 - temple)
