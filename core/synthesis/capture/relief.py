"""The broad shape of the face round an eye, and its shading under a light beside the lens."""

from dataclasses import dataclass

import numpy as np

from collarette.core.synthesis.capture import canvas
from collarette.core.synthesis.capture.brush import Plane, bell, blur, clouds, ramp
from collarette.core.synthesis.capture.person import Person


@dataclass(frozen=True, eq=False)
class Relief:
    """Fields on the canvas's coarse grid."""

    slope_x: Plane
    slope_y: Plane
    shade: Plane
    """Brightness of the skin, near 1 round the eye."""
    softness: Plane
    """0 in the plane of focus, towards 1 far from it."""


def sculpt(person: Person) -> Relief:
    """Socket, globe, brow ridge, nose, cheek and the roll of the lower lid."""
    vary, detail = person.build("relief").uniform, person.detail("relief")
    lids = person.lids
    x, y = canvas.axes(canvas.COARSE)
    interior = canvas.interior(canvas.COARSE)
    inner_x, inner_y = lids.inner.real, lids.inner.imag
    top, bottom = np.ravel(lids.margins(np.zeros(1))).tolist()
    above = top + vary(0.12, 0.2) * (x - 0.05) ** 2 / (1 + 0.04 * x * x) - y
    below = y - bottom + vary(0.12, 0.19) * (x + 0.25) ** 2 / (1 + 0.03 * x * x)
    lid_span = bell((x + 0.1) ** 2 / 4.5)

    temple = -vary(0.045, 0.11) * (x + 0.3).clip(0) ** 2.3
    globe = vary(0.55, 1.0) * bell(np.hypot((x + 0.05) / 2.1, (y - 0.1) / 1.9) ** 1.4)
    brow = vary(0.25, 0.8) * ramp(above, 0.5, 2.6) - 0.09 * (-y - 2).clip(0) ** 1.7
    flank = inner_x - x + vary(0.15, 0.35) * (np.hypot(y - inner_y + 0.6, 0.9) - 0.9)
    nose = vary(0.5, 1.5) * ramp(flank, -0.1, vary(2.2, 3.2))
    cheek = vary(0.1, 0.55) * ramp(below, 0.8, 2.6)
    roll_width = vary(0.35, 0.55)
    roll = vary(0.08, 0.24) * bell((below - roll_width) / roll_width) * lid_span
    hood = vary(0.08, 0.25) * bell((above - person.crease[1] - 0.55) / 0.65) * lid_span
    height = temple + globe + brow + nose + cheek + roll + hood
    corner = np.hypot(x - inner_x - 0.55, 0.7 * (y - inner_y + 0.1))
    canthus = (
        bell((corner - 0.85) / 0.25)
        * ramp(x, inner_x + 0.9, inner_x)
        * ramp(y, inner_y + 1.0, inner_y + 0.2)
    )
    height += vary(0, 0.1) * canthus + 0.028 * interior * clouds(detail, height.shape, 14)
    slope_y, slope_x = np.gradient(blur(height, 1), canvas.COARSE / canvas.SCALE)

    # Near-infrared light spreads far under the skin, so slopes darken it less than they would paint.
    facing = (1 + (slope_x - 0.05) ** 2 + (slope_y + vary(-0.1, 0.15)) ** 2) ** -0.5
    shade = 0.22 + 0.88 * blur(facing, 1.2)
    shade *= 1 + vary(0.05, 0.3) * ramp(flank, 0.1, 1.3) * ramp(y, -1.5, 1)
    shade *= 1 + 0.09 * (height - 0.6).clip(-4, 0.5)
    trough = below - vary(0.85, 1.3) + 0.12 * x.clip(-3, 0)
    shade *= 1 - vary(0.04, 0.22) * bell(trough / vary(0.2, 0.42)) * bell(
        (x - vary(-1.6, 0.6)) / 2
    ) * ramp(y, 0.4, 1.2)
    hollow = above - person.crease[1] - vary(0.15, 0.5)
    shade *= 1 - vary(0.04, 0.22) * bell(hollow / 0.6) * bell((x + 2) / 1.2) * ramp(y, 0.9, -0.3)
    outer = (x - lids.outer.real - 0.45) + 1j * (y - lids.outer.imag + 0.1)
    shade *= 1 - vary(0.1, 0.38) * bell(
        np.hypot(outer.real / 0.9, (outer.imag - 0.25 * outer.real) / 0.65)
    )
    shade *= 1 + vary(0.05, 0.2) * bell((above - 1) / 1.1) * bell(x / 1.7)
    shade *= 1 + vary(0.02, 0.12) * bell((below - 0.5) / 0.4) * bell(x / 1.2)
    shade *= 1 + vary(0.02, 0.13) * canthus
    furrow = y - inner_y - 0.25 - vary(0.7, 1.3) * (x - inner_x + 0.15)
    shade *= 1 - vary(0.03, 0.16) * bell(furrow / vary(0.25, 0.5)) * bell((y - inner_y - 0.7) / 0.7)
    shade *= 1 - vary(0.1, 0.6) * ramp(x - 0.25 * y, 1.6, 4.2)
    shade *= 1 + interior * (
        0.016 * clouds(detail, shade.shape, 6) + 0.006 * clouds(detail, shade.shape, 2)
    )
    softness = ramp(np.abs(height - 0.7), 0.25, 2.0)
    return Relief(slope_x, slope_y, shade, softness)
