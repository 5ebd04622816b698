"""The opening between the lids, and how the skin follows when it changes.

Face coordinates are those of a left eye, in iris radii: the origin is the iris's centre when it
looks ahead, x runs away from the nose, and y runs down. A right eye is mirrored by its `View`.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from collarette.core.eye import Floats

_UPPER_SHARE = 0.8  # of a change in the opening; the lower lid does the rest
_FOLLOW_GAZE = (0.85, 0.45)  # how far the upper and the lower lid move with the iris
_LEAST_ARCH = 0.02  # a lid may flatten onto the line between the corners, but not cross it


@dataclass(frozen=True)
class Arch:
    """A lid's departure from the line between the corners, shaped as t^inner (1 - t)^outer.

    An exponent under 1 makes that end round, and one above 1 makes it run out flat.
    """

    height: float
    inner: float
    outer: float
    ripples: tuple[float, float] = (0, 0)
    """Sizes of two waves along the arch, which make it flat-topped or angular."""

    def shape(self, along: Floats) -> Floats:
        """0 at both corners and about 1 at the peak."""
        peak = self.inner / (self.inner + self.outer)
        plain = (along / peak) ** self.inner * ((1 - along) / (1 - peak)) ** self.outer
        phase = 2 * np.pi * (along - peak)
        return plain * (
            1 + self.ripples[0] * (1 - np.cos(phase)) + self.ripples[1] * np.sin(2 * phase)
        )


@dataclass(frozen=True)
class Lids:
    """The two margins, which meet at the inner and the outer corner (each x + iy)."""

    inner: complex
    outer: complex
    top: Arch
    bottom: Arch

    def along(self, x: Floats) -> Floats:
        """0 at the inner corner and 1 at the outer one."""
        return (x - self.inner.real) / (self.outer.real - self.inner.real)

    def across(self, along: Floats) -> Floats:
        """The inverse of `along`."""
        return self.inner.real + along * (self.outer.real - self.inner.real)

    def upper(self, x: Floats) -> Floats:
        """The y of the upper margin."""
        along = self.along(x).clip(0, 1)
        return self._chord(along) - self.top.height * self.top.shape(along)

    def lower(self, x: Floats) -> Floats:
        """The y of the lower margin."""
        along = self.along(x).clip(0, 1)
        return self._chord(along) + self.bottom.height * self.bottom.shape(along)

    def posed(self, opening: float, iris_y: float) -> Self:
        """These lids opened to a multiple of their gap, and following an iris at `iris_y`."""
        wider = (opening - 1) * (self.top.height + self.bottom.height)
        top = self.top.height + _UPPER_SHARE * wider - _FOLLOW_GAZE[0] * iris_y
        bottom = self.bottom.height + (1 - _UPPER_SHARE) * wider + _FOLLOW_GAZE[1] * iris_y
        return replace(
            self,
            top=replace(self.top, height=max(top, _LEAST_ARCH)),
            bottom=replace(self.bottom, height=max(bottom, _LEAST_ARCH)),
        )

    def at_rest(self, rest: Self, x: Floats, y: Floats) -> Floats:
        """The y at which the skin now at (x, y) lies when the lids are at `rest`."""
        upper, lower = self.upper(x), self.lower(x)
        upper_move, lower_move = upper - rest.upper(x), lower - rest.lower(x)
        between = ((y - upper) / (lower - upper + 1e-3)).clip(0, 1)
        beyond = np.maximum(upper - y, y - lower).clip(0)
        return y - (upper_move + between * (lower_move - upper_move)) / (1 + 0.7 * beyond**2)

    def _chord(self, along: Floats) -> Floats:
        return self.inner.imag + along * (self.outer.imag - self.inner.imag)
