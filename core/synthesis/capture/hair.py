"""Lashes and brow: tapered, curved hairs that gather in clumps."""

from dataclasses import dataclass

import numpy as np

from collarette.core.compiled import kernel
from collarette.core.eye import Floats, Grey
from collarette.core.synthesis.capture import canvas
from collarette.core.synthesis.capture.brush import (
    Plane,
    Points,
    blur,
    clamp,
    ramp,
    strokes,
)
from collarette.core.synthesis.capture.lids import Lids
from collarette.core.synthesis.capture.person import Person
from collarette.core.synthesis.capture.truth import UNDER_LASH
from collarette.core.synthesis.capture.view import View

_ALONG = np.linspace(0, 1, 7)  # joints of one hair
_BEZIER = np.array([(1 - _ALONG) ** 2, 2 * _ALONG * (1 - _ALONG), _ALONG**2])
_TAPER = np.array([0.85, 1, 0.92, 0.8, 0.62, 0.42, 0.15])
_EMERGE = np.array([0.3, 0.9, 1, 1, 1, 1, 1])  # a root shows faintly through the skin
_LASH_ALBEDO = 0.12  # even a thick mat of lashes returns some light
_HIDES = 0.75  # a pixel counts as lash where lashes let less than this share of its light through
_SHADOW = 0.7  # of the light that lashes stop, the share that the skin under them lacks
_LASH_LIFT = 0.55  # how far lashes swing up, for their length, as the lid rises one iris radius


@dataclass(frozen=True, eq=False)
class Lashes:
    """Each lash as a Bezier curve of three points, measured from its lid's margin at `x`."""

    x: Floats
    on_upper_lid: np.ndarray
    curves: Points
    lengths: Floats
    widths: Floats
    darkness: Floats

    def shadow(self, lids: Lids) -> Plane:
        """The soft shade that the lashes cast, on the canvas's fine grid."""
        cell = canvas.FINE
        light = np.ones((canvas.ROWS // cell, canvas.COLUMNS // cell), np.float32)
        curves = canvas.pixels(self._roots(lids)[:, None] + self.curves) / cell
        paint_hairs(light, curves, self.widths * canvas.SCALE / cell, self.darkness)
        return 1 - _SHADOW * (1 - blur(light, 1.6))

    def cover(
        self,
        image: Plane,
        parts: Grey,
        lids: Lids,
        rest: Lids,
        view: View,
        rng: np.random.Generator,
    ) -> None:
        """Draw the lashes over a photograph and flag them in `parts`. They settle anew each time."""
        roots = self._roots(lids)
        lift = (roots - self._roots(rest)) * self.on_upper_lid * _LASH_LIFT
        swing = self.lengths * (lift + rng.normal(0, 0.025, 2 * len(lift)).view(complex))
        curves = view.to_image(roots[:, None] + self.curves + swing[:, None] * (0, 0.5, 1))
        top, bottom = clamp(
            np.array([curves.imag.min() - 8, curves.imag.max() + 8]), 0, len(image)
        ).astype(int)
        through = np.ones_like(image[top:bottom])
        paint_hairs(through, curves - 1j * top, self.widths * view.scale, self.darkness)
        _cover(image[top:bottom].ravel(), parts[top:bottom].ravel(), through.ravel())

    def _roots(self, lids: Lids) -> Points:
        return self.x + 1j * np.where(self.on_upper_lid, *lids.margins(self.x))


def paint_hairs(image: Plane, curves: Points, widths: Floats, darkness: Floats) -> None:
    """Darken the image along Bezier curves of three points each. Sizes are in pixels."""
    strokes(image, curves @ _BEZIER, np.outer(widths, _TAPER), np.outer(-darkness, _EMERGE))


def grow_lashes(person: Person) -> Lashes:
    """The lashes of both lids."""
    upper, lower = _upper_lashes(person), _lower_lashes(person)
    along, curves, lengths, widths, darkness = map(np.concatenate, zip(upper, lower, strict=True))
    on_upper_lid = np.arange(len(along)) < len(upper[0])
    return Lashes(person.lids.across(along), on_upper_lid, curves, lengths, widths, darkness)


def paint_brow(shade: Plane, softness: Plane, person: Person) -> None:
    """Hairs rise at the brow's head and lie flat towards its tail. Strays grow below it."""
    vary, rng = person.build("brow").uniform, person.detail("brow")
    count = int(vary(200, 650))
    head = vary(-3.6, -2.5)
    x = head + (3.5 - head) * rng.beta(1.15, 1.3, count)
    edge = -vary(1.85, 3.0) - 0.4 * person.crease[1] + vary(0.02, 0.06) * (x - vary(0.2, 1.2)) ** 2
    stray = rng.random(count) < vary(0.02, 0.12)
    depth = np.where(stray, -rng.exponential(0.28, count), 1.5 * rng.beta(1.7, 1.7, count))
    roots = x + 1j * (edge - depth)
    rising = ramp(x, head + vary(1.5, 3.2), head - 0.3)
    heading = -0.22 - 1.4 * rising + 0.1 * x.clip(0) + 0.5 * depth.clip(0) * (1 - rising)
    heading += rng.normal(0, vary(0.07, 0.17), count) * (1 + rising)
    lengths = (
        vary(1.0, 1.5) * rng.uniform(0.45, 1.2, count) * (1 - 0.45 * rising) * (1 - 0.3 * stray)
    )
    first = 0.5 * lengths * np.exp(1j * heading)
    second = first * np.exp(1j * rng.normal(0.15, 0.16, count))
    curves = canvas.pixels(np.column_stack([roots, roots + first, roots + first + second]))
    cells = curves[:, 1] / canvas.COARSE
    rows = cells.imag.clip(0, softness.shape[0] - 1).astype(int)
    spread = 1.15 + 1.8 * softness[rows, cells.real.clip(0, softness.shape[1] - 1).astype(int)]
    widths = vary(1.5, 2.1) * rng.uniform(0.6, 1.2, count) * (1 - 0.35 * stray)
    darkness = vary(0.65, 0.9) * rng.uniform(0.5, 1.1, count) * (1 - 0.3 * stray)
    whole = (curves.imag.min(1) > 10) & (curves.real.max(1) < canvas.COLUMNS - 10)
    paint_hairs(shade, curves[whole], (widths * spread)[whole], (darkness / spread)[whole])


@kernel
def _cover(image: Plane, parts: Grey, through: Plane) -> None:
    for at in range(len(image)):
        image[at] *= np.float32(_LASH_ALBEDO) + np.float32(1 - _LASH_ALBEDO) * through[at]
        parts[at] |= UNDER_LASH * (through[at] < np.float32(_HIDES))


_Row = tuple[Floats, Points, Floats, Floats, Floats]


def _upper_lashes(person: Person) -> _Row:
    """These point at the camera, so they are seen foreshortened: down at first, then curling up."""
    vary, rng = person.build("upper lashes").uniform, person.detail("upper lashes")
    count = int(vary(130, 230))
    along = 0.1 + 0.92 * _evenly(count, rng) ** 0.8
    lengths = (
        vary(0.95, 1.45)
        * (0.45 + 0.55 * ramp(along, 0.05, 0.45) - 0.22 * ramp(along, 0.75, 1))
        * rng.uniform(0.45, 1.1, count)
    )
    fold = person.fold_height(along)
    rise = np.minimum(vary(0.11, 0.22) + rng.uniform(-0.07, 0.09, count), fold) * ramp(
        along, -0.1, 0.4
    )
    pitch = vary(0.4, 0.85) if person.hooded else vary(0.35, 0.9) - 0.2 * person.crease[1]
    curl = vary(0.1, 0.45) if person.hooded else vary(0.2, 0.6) + 0.9 * person.crease[1] ** 2
    pitches = pitch + rng.normal(0, 0.15, count) + 0.2 * ramp(along, 0.65, 1)
    yaws = vary(0.9, 1.5) * (along - vary(0.42, 0.56)) + rng.normal(0, 0.16, count)
    first = 0.5 * lengths * (np.sin(yaws) + 1j * np.sin(pitches))
    bent = pitches - curl * rng.uniform(0.4, 1.5, count)
    second = (
        0.5
        * lengths
        * (np.sin(vary(0.7, 1.3) * yaws + rng.normal(0, 0.17, count)) + 1j * np.sin(bent))
    )
    curves = np.column_stack([0 * first, first, first + second]) - 1j * rise[:, None]
    _clump(curves, person.lids.across(along), vary(0.15, 0.3), vary(0.35, 0.9), rng)
    widths = (
        vary(0.019, 0.026) * rng.uniform(0.6, 1.15, count) * (0.6 + 0.4 * ramp(along, 0.1, 0.4))
    )
    spread = 1 + vary(0.1, 1.2) * ramp(
        np.abs(along - 0.5), 0.15, 0.5
    )  # the corners lie behind the focus
    return (
        along,
        curves,
        lengths,
        widths * spread,
        vary(0.62, 0.9) * rng.uniform(0.6, 1.1, count) / spread,
    )


def _lower_lashes(person: Person) -> _Row:
    """These are few and fine, and start beyond the bare rim of the lid."""
    vary, rng = person.build("lower lashes").uniform, person.detail("lower lashes")
    count = int(vary(45, 110))
    along = 0.14 + 0.86 * _evenly(count, rng) ** 0.85
    lengths = vary(0.5, 0.85) * (0.5 + 0.5 * ramp(along, 0.1, 0.5)) * rng.uniform(0.3, 1.15, count)
    drop = (vary(0.14, 0.24) + rng.uniform(-0.03, 0.1, count)) * (0.6 + 0.6 * ramp(along, 0.1, 0.9))
    yaws = vary(1.6, 2.6) * (along - 0.52) + rng.normal(0, 0.42, count)
    pitches = vary(-0.2, 0.5) + rng.normal(0, 0.26, count) - 0.5 * ramp(along, 0.7, 1)
    first = 0.5 * lengths * (np.sin(yaws) + 1j * np.sin(pitches))
    second = (
        0.5
        * lengths
        * (
            np.sin(yaws + rng.normal(0, 0.3, count))
            + 1j * np.sin(pitches + rng.uniform(0.4, 1.1, count))
        )
    )
    curves = np.column_stack([0 * first, first, first + second]) + 1j * drop[:, None]
    _clump(curves, person.lids.across(along), vary(0.28, 0.45), vary(0.3, 1.0), rng)
    widths = (
        vary(0.011, 0.016) * rng.uniform(0.4, 1.2, count) * (0.6 + 0.4 * ramp(along, 0.15, 0.45))
    )
    spread = 1.1 + 1.0 * ramp(np.abs(along - 0.55), 0.2, 0.45)
    return (
        along,
        curves,
        lengths,
        widths * spread,
        vary(0.5, 0.85) * rng.uniform(0.6, 1.1, count) / spread,
    )


def _evenly(count: int, rng: np.random.Generator) -> Floats:
    """Places from 0 to 1, irregular but without bald gaps."""
    return ((np.arange(count) + rng.uniform(-1.5, 2.5, count)) / count).clip(0, 1)


def _clump(
    curves: Points, x: Floats, spacing: float, pull: float, rng: np.random.Generator
) -> None:
    """Bend neighbouring lashes towards a common tip, as tears stick them together."""
    clump = ((x - x.min()) / spacing + 0.4 * np.sin(x * 5 + rng.uniform(0, 6)) + 0.5).astype(int)
    tips = x + curves[:, 2].real
    centres = np.bincount(clump, tips)[clump] / np.bincount(clump)[clump]
    centres += rng.normal(0, 0.25 * spacing, clump.max() + 1)[clump]
    curves += np.outer(pull * rng.uniform(0.3, 1.3, len(x)) * (centres - tips), (0, 0.3, 1))
