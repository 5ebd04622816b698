"""What shows between the lids, apart from the iris: sclera, shadows, plica and caruncle."""

import numpy as np

from collarette.core.eye import Floats, Plane
from collarette.core.planes import ramp
from collarette.core.synthesis.capture import canvas
from collarette.core.synthesis.capture.brush import bell, clouds, enlarge, strokes
from collarette.core.synthesis.capture.person import Person, Vary

_CELLS = np.s_[74:154, 45:180]
BOX = tuple(slice(part.start * canvas.FINE, part.stop * canvas.FINE) for part in _CELLS)
"""The part of the canvas that holds any person's opening."""


def shade_globe(person: Person, shadow: Plane) -> Plane:
    """Brightness of the eyeball within BOX, near 1 beside the iris, under the lashes' shadow."""
    vary, detail = person.build("globe").uniform, person.detail("globe")
    lids = person.lids
    x, y = canvas.axes(canvas.FINE)
    x, y = x[_CELLS[1]], y[_CELLS[0]]
    size = len(y), len(x)
    radius = np.hypot(x, vary(0.7, 1.0) * (y - 0.2)) + 0.04 * clouds(detail, size, 9)
    nasal = ramp(x, 0, -1)
    turning = vary(0.25, 0.55) * ramp(radius, 1.1, lids.outer.real - vary(0, 0.4))
    blotches = 0.028 * clouds(detail, size, 9) + 0.009 * clouds(detail, size, 2.5)

    # Towards the nose the ball dips into a groove, then come the plica's fold and the caruncle.
    plica = max(-lids.inner.real - vary(0.55, 0.8), 1.5)
    dip = ramp(radius, max(plica - vary(0.3, 0.65), 1.15), plica)
    groove = vary(0.1, 0.4) * dip * ramp(radius, plica + 0.35, plica)
    groove += vary(0.02, 0.09) * bell((radius - plica - 0.12) / 0.05)
    flesh = (0.1 + 0.035 * clouds(detail, size, 2.5)) * ramp(radius, plica - 0.1, plica + 0.3)
    off = np.hypot((x - lids.inner.real - 0.3) / 0.22, (y - lids.inner.imag + 0.08) / 0.18)
    caruncle = vary(0.05, 0.24) * bell(off) - 0.06 * bell((off - 1.4) / 0.35)

    shade = 1.1 + blotches + caruncle + nasal * (flesh - groove) - (1 - nasal) * turning
    large = enlarge(shade * _lid_shadows(person, x, y, vary) * shadow[_CELLS], canvas.FINE)
    _paint_vessels(large, detail)
    return large


def _lid_shadows(person: Person, x: Floats, y: Floats, vary: Vary) -> Floats:
    """A hood shades the eye more deeply than a creased lid does."""
    upper, lower = person.lids.margins(x)
    slope = np.gradient(upper, canvas.FINE / canvas.SCALE).clip(-2, 2)
    under, over = (y - upper).clip(0) / np.hypot(1, slope), (lower - y).clip(0)
    if person.hooded:
        deep = vary(0.4, 0.7) * np.exp(-((under / vary(0.14, 0.3)) ** 1.4))
    else:
        deep = vary(0.25, 0.5) * np.exp(-under / 0.1)
    deep *= 0.3 + 0.7 * ramp(person.lids.along(x), 0.05, 0.45)
    return (1 - deep) * (1 - vary(0.08, 0.22) * np.exp(-under / 0.6) - 0.05 * np.exp(-over / 0.06))


def _paint_vessels(shade: Plane, rng: np.random.Generator) -> None:
    """Blood is nearly clear in the near infrared, so vessels are faint."""
    count, joints = 12, 10
    sides = rng.choice([-1, 1], (count, 1))
    headings = rng.normal(0, 0.4, (count, 1)) + rng.normal(0, 0.35, (count, joints)).cumsum(1)
    starts = sides * rng.uniform(1.9, 2.1, (count, 1)) + 1j * rng.uniform(-0.2, 0.8, (count, 1))
    paths = starts - sides * (0.08 * np.exp(1j * headings)).cumsum(1)
    corner = complex(BOX[1].start, BOX[0].start)
    strengths = -rng.uniform(0.02, 0.08, (count, 1)) * np.linspace(1, 0, joints) ** 0.5
    strokes(shade, canvas.pixels(paths) - corner, rng.uniform(2, 4, (count, 1)), strengths)
