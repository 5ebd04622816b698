"""The skin's fine detail: the lid's fold and margins, wrinkles and moles."""

import cv2
import numpy as np

from collarette.core.eye import Floats
from collarette.core.synthesis.capture import canvas
from collarette.core.synthesis.capture.brush import Plane, band, bell, blur, ramp, strokes
from collarette.core.synthesis.capture.person import Person

_ACROSS = np.linspace(
    -1, 1, 129, dtype=np.float32
)  # a band's profile, from above its curve to below
_ENDS = 1 - _ACROSS**2
_LINE = bell(_ACROSS / 0.45) * _ENDS
_FOLD = np.exp(np.where(_ACROSS < 0, _ACROSS / 0.3, -_ACROSS / 0.16)) * _ENDS
_EDGE = np.exp(-np.abs(_ACROSS) / 0.4) * _ENDS


def paint_lids(shade: Plane, gloss: Plane, person: Person) -> None:
    """Add the fold above the eye, the margins of both lids, and the wrinkles that follow them."""
    vary, detail = person.build("folds").uniform, person.detail("folds")
    lids, x = person.lids, canvas.axes()[0]
    along = lids.along(x)
    upper, lower = lids.margins(x)
    inside = ramp(along, -0.02, 0.1) * ramp(along, 1.04, 0.92)

    def line(
        image: Plane, y: Floats, width: Floats | float, strength: Floats, profile: Floats
    ) -> None:
        band(image, canvas.row(y), width * canvas.SCALE, strength, profile)

    def wander(spacing: float) -> Floats:
        knots = detail.standard_normal((1, int(len(x) / canvas.SCALE / spacing)), np.float32)
        return cv2.resize(knots, (len(x), 1), interpolation=cv2.INTER_CUBIC)[0]

    arch, bowl = _continued(upper, along), _continued(lower, along)
    if person.hooded:
        tail = ramp(along, 0.85, 1.0) * ramp(along, vary(1.1, 1.3), 1.0)
        line(shade, arch, 0.3, -0.25 * tail, _FOLD[::-1])
        line(shade, upper, 0.2, -vary(0.1, 0.2) * inside, _EDGE)
        trace = ramp(np.abs(along - vary(0.2, 0.8)), 0.5, 0) * (1 + 0.4 * wander(0.8))
        line(shade, arch - vary(0.3, 0.8), 0.3, -vary(0, 0.09) * trace, _FOLD)
    else:
        fold = arch - person.fold_height(along) + 0.01 * wander(0.6)
        span = ramp(along, vary(-0.08, 0.1), 0.25) * ramp(along, vary(1.05, 1.25), 0.8)
        depth = vary(0.15, 0.42) * span * (1 + 0.22 * wander(0.9))
        line(shade, fold, vary(0.2, 0.45), -depth, _FOLD)
        line(shade, fold - 0.1, 0.5, -vary(0, 0.4) * depth, _LINE)
        line(gloss, (fold + upper) / 2 - 0.05, 0.35, vary(0.3, 1.8) * bell(x / 1.2), _LINE)
        line(gloss, fold - 0.05, 0.3, -0.9 * span, _LINE)
        second = fold + vary(-0.25, 0.25) * (along - vary(-0.5, 0.5)) + 0.015 * wander(0.7)
        line(shade, second, 0.15, -vary(0, 0.1) * span * (1 + wander(1)).clip(0), _FOLD)
        line(shade, upper - 0.1, 0.3, -vary(0.08, 0.25) * inside * ramp(along, 0.0, 0.7), _LINE)
        line(shade, upper, 0.1, -0.2 * inside, _EDGE)
    line(gloss, upper, 0.25, -inside, _LINE)

    rim = vary(0.14, 0.22)
    line(shade, lower + 0.55 * rim, rim, vary(0.0, 0.07) * inside * ramp(along, 0.1, 0.7), _LINE)
    line(shade, lower - 0.02, 0.2, -0.24 * inside, _EDGE)
    line(shade, lower + 1.4 * rim, 0.16, -vary(0.01, 0.06) * inside * ramp(along, 0.1, 0.4), _LINE)
    line(gloss, lower + rim + 0.25, 0.4, vary(0.5, 2.0) * bell((x - vary(-0.3, 0.3)) / 0.9), _LINE)
    line(gloss, lower + 0.03, 2 * rim, -inside, (1.6 * _LINE).clip(0, 1))

    # Beyond the outer corner the lids meet in a groove, which tears keep wet.
    groove = lids.outer.imag + vary(-0.1, 0.55) * (x - lids.outer.real) + 0.02 * wander(0.5)
    beyond = ramp(along, 0.97, 1.03) * ramp(along, vary(1.15, 1.4), 1.03)
    line(shade, groove, vary(0.15, 0.35), -vary(0.05, 0.22) * beyond, _FOLD)
    line(gloss, groove + 0.08, 0.12, vary(0, 5) * beyond, _LINE)

    age = vary(0, 1) ** 2
    for _ in range(9):
        gap = detail.uniform(0.5, 1.7)
        curve = bowl + gap if detail.random() < 0.7 else arch - person.crease[1] - 0.6 * gap
        centre = detail.uniform(-2, 1.8)
        curve = curve + detail.normal(0, 0.08) * (x - centre) + 0.012 * wander(0.5)
        reach = ramp(np.abs(x - centre), detail.uniform(0.6, 1.6), 0)
        line(shade, curve, detail.uniform(0.08, 0.22), -(0.02 + 0.07 * age) * reach, _FOLD)
        line(gloss, curve, 0.05, -0.8 * reach, _LINE)
        line(gloss, curve + 0.04, 0.05, (0.5 + age) * reach, _LINE)


def paint_moles(shade: Plane, person: Person) -> None:
    """Add a few faint spots. Pigment hardly shows in the near infrared."""
    rng = person.detail("moles")
    count = rng.poisson(3)
    places = rng.random((count, 2)) @ (canvas.COLUMNS, canvas.ROWS * 1j)
    sizes = rng.uniform(2, 6, (count, 1))
    across = np.linspace(-1, 1, 7)
    depths = rng.uniform(0.03, 0.2, (count, 1))
    strokes(shade, places[:, None] + sizes * across, sizes, -depths * (1 - across**2) ** 2)


def _continued(margin: Floats, along: Floats) -> Floats:
    """A lid's margin, smoothed and carried on past both corners."""
    known = (along > 0.07) & (along < 0.93)
    ends = np.flatnonzero(known)[[0, -1]]
    slopes = np.gradient(margin)[ends]
    past = np.arange(len(margin)) - ends[:, None]
    before, after = 60 * np.tanh(past / 60) * slopes[:, None]
    carried = np.where(past[0] < 0, margin[ends[0]] + before, margin[ends[1]] + after)
    return blur(np.where(known, margin, carried)[None], 10)[0]
