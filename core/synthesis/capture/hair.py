"""Hairs as tapered Bezier curves, and the brow."""

import numpy as np

from collarette.core.eye import Floats, Plane, Points
from collarette.core.planes import ramp
from collarette.core.synthesis.capture import canvas
from collarette.core.synthesis.capture.brush import strokes
from collarette.core.synthesis.capture.person import Person

_ALONG = np.linspace(0, 1, 7)  # joints of one hair
_BEZIER = np.array([(1 - _ALONG) ** 2, 2 * _ALONG * (1 - _ALONG), _ALONG**2])
_TAPER = np.array([0.85, 1, 0.92, 0.8, 0.62, 0.42, 0.15])
_EMERGE = np.array([0.3, 0.9, 1, 1, 1, 1, 1])  # a root shows faintly through the skin


def paint_hairs(image: Plane, curves: Points, widths: Floats, darkness: Floats) -> None:
    """Darken the image along Bezier curves of three points each. Sizes are in pixels."""
    strokes(image, curves @ _BEZIER, np.outer(widths, _TAPER), np.outer(-darkness, _EMERGE))


def hairs(roots: Points, first: Points, second: Points) -> Points:
    """Bezier curves whose control points lie two steps on from their roots."""
    return np.column_stack([roots, roots + first, roots + first + second])


def paint_brow(shade: Plane, softness: Plane, person: Person) -> None:
    """Hairs rise at the brow's head and lie flat towards its tail. Strays grow below it."""
    vary, rng = person.build("brow").uniform, person.detail("brow")
    count, head = int(vary(200, 650)), vary(-3.6, -2.5)
    x = head + (3.5 - head) * rng.beta(1.15, 1.3, count)
    edge = -vary(1.85, 3.0) - 0.4 * person.crease[1] + vary(0.02, 0.06) * (x - vary(0.2, 1.2)) ** 2
    stray = rng.random(count) < vary(0.02, 0.12)
    depth = np.where(stray, -rng.exponential(0.28, count), 1.5 * rng.beta(1.7, 1.7, count))
    vigour = 1 - 0.3 * stray

    rising = ramp(x, head + vary(1.5, 3.2), head - 0.3)
    heading = -0.22 - 1.4 * rising + 0.1 * x.clip(0) + 0.5 * depth.clip(0) * (1 - rising)
    heading += rng.normal(0, vary(0.07, 0.17), count) * (1 + rising)
    lengths = vary(1.0, 1.5) * rng.uniform(0.45, 1.2, count) * (1 - 0.45 * rising) * vigour
    first = 0.5 * lengths * np.exp(1j * heading)
    second = first * np.exp(1j * rng.normal(0.15, 0.16, count))
    curves = canvas.pixels(hairs(x + 1j * (edge - depth), first, second))
    widths = vary(1.5, 2.1) * rng.uniform(0.6, 1.2, count) * vigour
    darkness = vary(0.65, 0.9) * rng.uniform(0.5, 1.1, count) * vigour

    cells = curves[:, 1] / canvas.COARSE
    rows = cells.imag.clip(0, softness.shape[0] - 1).astype(int)
    defocus = 1.15 + 1.8 * softness[rows, cells.real.clip(0, softness.shape[1] - 1).astype(int)]
    on_canvas = (curves.imag.min(1) > 10) & (curves.real.max(1) < canvas.COLUMNS - 10)
    paint_hairs(shade, curves, widths * defocus, on_canvas * darkness / defocus)
