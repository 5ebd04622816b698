"""The lashes of both lids: grown once for a person, and drawn anew on each photograph."""

from dataclasses import dataclass

import numpy as np

from collarette.core.compiled import kernel
from collarette.core.eye import Floats, Grey, Plane, Points
from collarette.core.planes import blur, ramp
from collarette.core.synthesis.capture import canvas
from collarette.core.synthesis.capture.hair import hairs, paint_hairs
from collarette.core.synthesis.capture.lids import Lids
from collarette.core.synthesis.capture.person import Person
from collarette.core.synthesis.capture.truth import UNDER_LASH
from collarette.core.synthesis.capture.view import View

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
        """Draw the lashes over a photograph and flag them in `parts`. They settle anew."""
        roots = self._roots(lids)
        lift = (roots - self._roots(rest)) * self.on_upper_lid * _LASH_LIFT
        swing = self.lengths * (lift + rng.normal(0, 0.025, 2 * len(lift)).view(complex))
        curves = view.to_image(roots[:, None] + self.curves + swing[:, None] * (0, 0.5, 1))
        top, bottom = (max(int(row), 0) for row in (curves.imag.min() - 8, curves.imag.max() + 8))
        through = np.ones_like(image[top:bottom])
        paint_hairs(through, curves - 1j * top, self.widths * view.scale, self.darkness)
        _cover(image[top:bottom].ravel(), parts[top:bottom].ravel(), through.ravel())

    def _roots(self, lids: Lids) -> Points:
        return self.x + 1j * np.where(self.on_upper_lid, *lids.margins(self.x))


def grow_lashes(person: Person) -> Lashes:
    """The lashes of both lids."""
    upper, lower = vars(_upper_lashes(person)), vars(_lower_lashes(person))
    return Lashes(**{name: np.concatenate([upper[name], lower[name]]) for name in upper})


def _upper_lashes(person: Person) -> Lashes:
    """These point at the camera, so they are seen foreshortened: down at first, then curling up."""
    vary, rng = person.build("upper lashes").uniform, person.detail("upper lashes")
    count = int(vary(130, 230))
    along = 0.1 + 0.92 * _evenly(count, rng) ** 0.8
    x = person.lids.across(along)
    lengths = vary(0.95, 1.45) * rng.uniform(0.45, 1.1, count)
    lengths *= 0.45 + 0.55 * ramp(along, 0.05, 0.45) - 0.22 * ramp(along, 0.75, 1)
    rise = vary(0.11, 0.22) + rng.uniform(-0.07, 0.09, count)
    rise = np.minimum(rise, person.fold_height(along)) * ramp(along, -0.1, 0.4)

    pitch = vary(0.4, 0.85) if person.hooded else vary(0.35, 0.9) - 0.2 * person.crease[1]
    curl = vary(0.1, 0.45) if person.hooded else vary(0.2, 0.6) + 0.9 * person.crease[1] ** 2
    pitches = pitch + rng.normal(0, 0.15, count) + 0.2 * ramp(along, 0.65, 1)
    yaws = vary(0.9, 1.5) * (along - vary(0.42, 0.56)) + rng.normal(0, 0.16, count)
    tip_pitches = pitches - curl * rng.uniform(0.4, 1.5, count)
    tip_yaws = vary(0.7, 1.3) * yaws + rng.normal(0, 0.17, count)
    curves = hairs(-1j * rise, _half(lengths, yaws, pitches), _half(lengths, tip_yaws, tip_pitches))
    _clump(curves, x, vary(0.15, 0.3), vary(0.35, 0.9), rng)

    widths = vary(0.019, 0.026) * rng.uniform(0.6, 1.15, count)
    widths *= 0.6 + 0.4 * ramp(along, 0.1, 0.4)
    darkness = vary(0.62, 0.9) * rng.uniform(0.6, 1.1, count)
    defocus = 1 + vary(0.1, 1.2) * ramp(np.abs(along - 0.5), 0.15, 0.5)
    return Lashes(x, np.ones(count, bool), curves, lengths, widths * defocus, darkness / defocus)


def _lower_lashes(person: Person) -> Lashes:
    """These are few and fine, and start beyond the bare rim of the lid."""
    vary, rng = person.build("lower lashes").uniform, person.detail("lower lashes")
    count = int(vary(45, 110))
    along = 0.14 + 0.86 * _evenly(count, rng) ** 0.85
    x = person.lids.across(along)
    lengths = vary(0.5, 0.85) * (0.5 + 0.5 * ramp(along, 0.1, 0.5)) * rng.uniform(0.3, 1.15, count)
    drop = (vary(0.14, 0.24) + rng.uniform(-0.03, 0.1, count)) * (0.6 + 0.6 * ramp(along, 0.1, 0.9))

    yaws = vary(1.6, 2.6) * (along - 0.52) + rng.normal(0, 0.42, count)
    pitches = vary(-0.2, 0.5) + rng.normal(0, 0.26, count) - 0.5 * ramp(along, 0.7, 1)
    tip_yaws, tip_pitches = yaws + rng.normal(0, 0.3, count), pitches + rng.uniform(0.4, 1.1, count)
    curves = hairs(1j * drop, _half(lengths, yaws, pitches), _half(lengths, tip_yaws, tip_pitches))
    _clump(curves, x, vary(0.28, 0.45), vary(0.3, 1.0), rng)

    widths = vary(0.011, 0.016) * rng.uniform(0.4, 1.2, count)
    widths *= 0.6 + 0.4 * ramp(along, 0.15, 0.45)
    darkness = vary(0.5, 0.85) * rng.uniform(0.6, 1.1, count)
    defocus = 1.1 + ramp(np.abs(along - 0.55), 0.2, 0.45)
    return Lashes(x, np.zeros(count, bool), curves, lengths, widths * defocus, darkness / defocus)


def _half(lengths: Floats, yaws: Floats, pitches: Floats) -> Points:
    """Half of each lash as the camera sees it. Angles are radians from the camera's axis."""
    return 0.5 * lengths * (np.sin(yaws) + 1j * np.sin(pitches))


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


@kernel
def _cover(image: Plane, parts: Grey, through: Plane) -> None:
    for at in range(len(image)):
        image[at] *= np.float32(_LASH_ALBEDO) + np.float32(1 - _LASH_ALBEDO) * through[at]
        parts[at] |= UNDER_LASH * (through[at] < np.float32(_HIDES))
