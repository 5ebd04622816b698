"""The opening between the lids, and how the skin follows when it changes.

Face coordinates are those of a left eye, in iris radii: the origin is the iris's centre when it
looks ahead, x runs away from the nose, and y runs down. A right eye is mirrored by its `View`.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from collarette.core.eye import Floats
from collarette.core.planes import clamp

_ALONG = np.linspace(0, 1, 1024, dtype=np.float32)  # half a pixel apart, so the nearest will do
_UPPER_SHARE = 0.8  # of a change in the opening; the lower lid does the rest
_FOLLOW_GAZE = (0.85, 0.45)  # how far the upper and the lower lid move with the iris
_MOST_LIFT = 0.85  # of the upper lid, however wide the stare and high the gaze
_LEAST_HEIGHT = 0.02  # a lid may flatten onto the line between the corners, but not cross it


def arch(inner: float, outer: float, fullness: float, ripple: float) -> Floats:
    """A lid's shape, t^inner (1 - t)^outer, scaled to be 1 at its peak.

    An exponent under 1 makes that end round, and one above 1 makes it run out flat. `fullness` and
    `ripple` are the sizes of two waves along it, which make it flat-topped or angular.
    """
    peak = inner / (inner + outer)
    phase = 2 * np.pi * (_ALONG - peak)
    plain = (_ALONG / peak) ** inner * ((1 - _ALONG) / (1 - peak)) ** outer
    return plain * (1 + fullness * (1 - np.cos(phase)) + ripple * np.sin(2 * phase))


@dataclass(frozen=True, eq=False)
class Lids:
    """Two arches, above and below the line from the inner to the outer corner (each x + iy)."""

    inner: complex
    outer: complex
    upper_arch: Floats
    lower_arch: Floats
    upper_height: float
    lower_height: float

    def along(self, x: Floats) -> Floats:
        """0 at the inner corner and 1 at the outer one."""
        return (x - self.inner.real) / (self.outer.real - self.inner.real)

    def across(self, along: Floats) -> Floats:
        """The inverse of `along`."""
        return self.inner.real + along * (self.outer.real - self.inner.real)

    def margins(self, x: Floats) -> tuple[Floats, Floats]:
        """The y of the upper and of the lower margin."""
        chord, upper, lower = self._shape(x)
        return chord - self.upper_height * upper, chord + self.lower_height * lower

    def posed(self, opening: float, iris_y: float) -> Self:
        """These lids opened to a multiple of their gap, and following an iris at `iris_y`."""
        wider = (opening - 1) * (self.upper_height + self.lower_height)
        upper = self.upper_height + _UPPER_SHARE * wider - _FOLLOW_GAZE[0] * iris_y
        lower = self.lower_height + (1 - _UPPER_SHARE) * wider + _FOLLOW_GAZE[1] * iris_y
        return replace(
            self,
            upper_height=min(max(upper, _LEAST_HEIGHT), self.upper_height + _MOST_LIFT),
            lower_height=max(lower, _LEAST_HEIGHT),
        )

    def at_rest(self, rest: Self, x: Floats, y: Floats) -> Floats:
        """The y at which the skin now at (x, y) lies when the lids are at `rest`."""
        chord, upper, lower = self._shape(x)
        above, below = chord - self.upper_height * upper - y, y - chord - self.lower_height * lower
        upper_move = (rest.upper_height - self.upper_height) * upper
        lower_move = (self.lower_height - rest.lower_height) * lower
        between = clamp(above / (above + below - 1e-3))
        beyond = np.maximum(np.maximum(above, below), 0)
        return y - (upper_move + between * (lower_move - upper_move)) / (1 + 0.7 * beyond**2)

    def _shape(self, x: Floats) -> tuple[Floats, Floats, Floats]:
        along = clamp(self.along(x))
        nearest = (along * (len(_ALONG) - 1) + 0.5).astype(np.intp)
        chord = self.inner.imag + along * (self.outer.imag - self.inner.imag)
        return chord, self.upper_arch[nearest], self.lower_arch[nearest]
