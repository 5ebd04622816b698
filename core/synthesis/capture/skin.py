"""The skin's fine detail: the lid's fold and margins, wrinkles and moles."""

from functools import partial

import numpy as np

from collarette.core.eye import Floats, Plane
from collarette.core.planes import blur, ramp
from collarette.core.synthesis.capture import canvas
from collarette.core.synthesis.capture.brush import band, bell, clouds, strokes
from collarette.core.synthesis.capture.person import Person

# Profiles of bands, from above their curve to below it.
_ACROSS = np.linspace(-1, 1, 129, dtype=np.float32)
_ENDS = 1 - _ACROSS**2
_LINE = bell(_ACROSS / 0.45) * _ENDS
_FOLD = np.exp(np.where(_ACROSS < 0, _ACROSS / 0.3, -_ACROSS / 0.16)) * _ENDS
_EDGE = np.exp(-np.abs(_ACROSS) / 0.4) * _ENDS
_WRINKLES = 9


def paint_lids(shade: Plane, gloss: Plane, person: Person) -> None:
    """Add the fold above the eye, the margins of both lids, and the wrinkles that follow them."""
    painter = _LidPainter(shade, gloss, person)
    if person.hooded:
        painter.hood()
    else:
        painter.crease()
    painter.lower_lid()
    painter.outer_corner()
    painter.wrinkles()


class _LidPainter:
    """Paints bands along curves. A curve or a strength has one value for each canvas column."""

    def __init__(self, shade: Plane, gloss: Plane, person: Person) -> None:
        self.person = person
        self.vary, self.detail = person.build("folds").uniform, person.detail("folds")
        self.shade, self.gloss = partial(_band, shade), partial(_band, gloss)
        self.x = canvas.axes()[0]
        self.along = person.lids.along(self.x)
        self.upper, self.lower = person.lids.margins(self.x)
        self.arch = _continued(self.upper, self.along)
        self.inside = ramp(self.along, -0.02, 0.1) * ramp(self.along, 1.04, 0.92)

    def hood(self) -> None:
        """The fold is itself the edge of the opening, and leaves only a trace higher up."""
        vary, along = self.vary, self.along
        tail = ramp(along, 0.85, 1.0) * ramp(along, vary(1.1, 1.3), 1.0)
        self.shade(self.arch, 0.3, -0.25 * tail, _FOLD[::-1])
        self.shade(self.upper, 0.2, -vary(0.1, 0.2) * self.inside, _EDGE)
        self.gloss(self.upper, 0.25, -self.inside)
        trace = ramp(np.abs(along - vary(0.2, 0.8)), 0.5, 0) * (1 + 0.4 * self._wander(0.8))
        self.shade(self.arch - vary(0.3, 0.8), 0.3, -vary(0, 0.09) * trace, _FOLD)

    def crease(self) -> None:
        """A fold and a fainter second one, with a shiny strip of lid below them."""
        vary, along, upper = self.vary, self.along, self.upper
        fold = self.arch - self.person.fold_height(along) + 0.01 * self._wander(0.6)
        span = ramp(along, vary(-0.08, 0.1), 0.25) * ramp(along, vary(1.05, 1.25), 0.8)
        depth = vary(0.15, 0.42) * span * (1 + 0.22 * self._wander(0.9))
        self.shade(fold, vary(0.2, 0.45), -depth, _FOLD)
        self.shade(fold - 0.1, 0.5, -vary(0, 0.4) * depth)
        self.gloss((fold + upper) / 2 - 0.05, 0.35, vary(0.3, 1.8) * bell(self.x / 1.2))
        self.gloss(fold - 0.05, 0.3, -0.9 * span)
        second = fold + vary(-0.25, 0.25) * (along - vary(-0.5, 0.5)) + 0.015 * self._wander(0.7)
        self.shade(second, 0.15, -vary(0, 0.1) * span * (1 + self._wander(1)).clip(0), _FOLD)
        self.shade(upper - 0.1, 0.3, -vary(0.08, 0.25) * self.inside * ramp(along, 0.0, 0.7))
        self.shade(upper, 0.1, -0.2 * self.inside, _EDGE)
        self.gloss(upper, 0.25, -self.inside)

    def lower_lid(self) -> None:
        """The wet line, the smooth rim, the line of lash roots, and the glinting roll below."""
        vary, along, lower, inside = self.vary, self.along, self.lower, self.inside
        rim = vary(0.14, 0.22)
        self.shade(lower - 0.02, 0.2, -0.24 * inside, _EDGE)
        self.shade(lower + 0.55 * rim, rim, vary(0.0, 0.07) * inside * ramp(along, 0.1, 0.7))
        self.gloss(lower + 0.03, 2 * rim, -inside, (1.6 * _LINE).clip(0, 1))
        self.shade(lower + 1.4 * rim, 0.16, -vary(0.01, 0.06) * inside * ramp(along, 0.1, 0.4))
        self.gloss(lower + rim + 0.25, 0.4, vary(0.5, 2) * bell((self.x - vary(-0.3, 0.3)) / 0.9))

    def outer_corner(self) -> None:
        """Beyond the corner the lids meet in a groove, which tears keep wet."""
        vary, along, corner = self.vary, self.along, self.person.lids.outer
        groove = corner.imag + vary(-0.1, 0.55) * (self.x - corner.real) + 0.02 * self._wander(0.5)
        beyond = ramp(along, 0.97, 1.03) * ramp(along, vary(1.15, 1.4), 1.03)
        self.shade(groove, vary(0.15, 0.35), -vary(0.05, 0.22) * beyond, _FOLD)
        self.gloss(groove + 0.08, 0.12, vary(0, 5) * beyond)

    def wrinkles(self) -> None:
        """Fine lines, mostly under the eye. Each is dull, with a shine along its lower lip."""
        rng, age = self.detail, self.vary(0, 1) ** 2
        bowl, fold = _continued(self.lower, self.along), self.arch - self.person.crease[1]
        for _ in range(_WRINKLES):
            gap, across = rng.uniform(0.5, 1.7), self.x - rng.uniform(-2, 1.8)
            curve = bowl + gap if rng.random() < 0.7 else fold - 0.6 * gap
            curve = curve + rng.normal(0, 0.08) * across + 0.012 * self._wander(0.5)
            reach = ramp(np.abs(across), rng.uniform(0.6, 1.6), 0)
            self.shade(curve, rng.uniform(0.08, 0.22), -(0.02 + 0.07 * age) * reach, _FOLD)
            self.gloss(curve, 0.05, -0.8 * reach)
            self.gloss(curve + 0.04, 0.05, (0.5 + age) * reach)

    def _wander(self, spacing: float) -> Floats:
        """A smooth random curve that turns about every `spacing` iris radii."""
        return clouds(self.detail, (1, len(self.x)), spacing * canvas.SCALE)[0]


def paint_moles(shade: Plane, person: Person) -> None:
    """Add a few faint spots. Pigment hardly shows in the near infrared."""
    rng = person.detail("moles")
    count = rng.poisson(3)
    places = rng.random((count, 2)) @ (canvas.COLUMNS, canvas.ROWS * 1j)
    sizes = rng.uniform(2, 6, (count, 1))
    across = np.linspace(-1, 1, 7)
    depths = rng.uniform(0.03, 0.2, (count, 1))
    strokes(shade, places[:, None] + sizes * across, sizes, -depths * (1 - across**2) ** 2)


def _band(image: Plane, y: Floats, width: float, strength: Floats, profile: Floats = _LINE) -> None:
    band(image, canvas.row(y), width * canvas.SCALE, strength, profile)


def _continued(margin: Floats, along: Floats) -> Floats:
    """A lid's margin, smoothed and carried on past both corners."""
    known = (along > 0.07) & (along < 0.93)
    ends = np.flatnonzero(known)[[0, -1]]
    slopes = np.gradient(margin)[ends]
    past = np.arange(len(margin)) - ends[:, None]
    before, after = 60 * np.tanh(past / 60) * slopes[:, None]
    carried = np.where(past[0] < 0, margin[ends[0]] + before, margin[ends[1]] + after)
    return blur(np.where(known, margin, carried)[None], 10)[0]
