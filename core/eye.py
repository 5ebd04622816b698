"""The types that pass between stages: an eye's geometry, its mask and its unwrapped strip.

Coordinates are pixels of the image as displayed: the origin is the centre of the top-left pixel
and y runs down, so angles run clockwise from three o'clock.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
Floats = NDArray[np.floating]
Plane = NDArray[np.float32]
Points = NDArray[np.complexfloating]
"""Places in an image, as x + iy."""

CLEAR = 255
"""Mask value of iris that nothing covers."""
COVERED = 128
"""Mask value of iris between the lids but under a lash or a reflection. The rest is 0."""


@dataclass(frozen=True)
class Contour:
    """A closed boundary: a circle, bent by a few Fourier terms.

    The radius at angle t is `r + sum(Re(c * exp(-1j * k * t)))`, where `harmonics` holds c for
    k = 2, 3 and so on. The first of them makes it an ellipse.
    """

    x: float
    y: float
    r: float
    harmonics: tuple[complex, ...] = ()

    @property
    def centre(self) -> complex:
        """x + iy."""
        return complex(self.x, self.y)

    def radius(self, angles: Floats) -> Floats:
        """Distance from the centre to the boundary at each angle, in radians."""
        return self._radius(np.exp(1j * angles))

    def points(self, angles: Floats) -> Points:
        """The boundary at each angle."""
        directions = np.exp(1j * angles)
        return self.centre + self._radius(directions) * directions

    def _radius(self, directions: Points) -> Floats:
        waves = np.zeros_like(directions)
        for harmonic in reversed(self.harmonics):  # Horner's rule
            waves += harmonic.conjugate()
            waves *= directions
        return self.r + (waves * directions).real

    @property
    def ellipse(self) -> tuple[float, float, float]:
        """Major and minor semi-axes, and the major axis's angle in degrees."""
        wave = self.harmonics[0] if self.harmonics else 0j
        return self.r + abs(wave), self.r - abs(wave), float(np.degrees(np.angle(wave)) / 2)


@dataclass(frozen=True)
class Eyelid:
    """A lid's margin as a parabola that passes through (x, y) with the given slope."""

    x: float
    y: float
    slope: float
    curvature: float

    def height(self, x: Floats) -> Floats:
        """The y of the margin at each x."""
        across = x - self.x
        return self.y + across * (self.slope + self.curvature * across)


@dataclass(frozen=True)
class Geometry:
    """Where an iris is. A lid is None where it was not seen near the iris."""

    pupil: Contour
    iris: Contour
    upper_lid: Eyelid | None = None
    lower_lid: Eyelid | None = None

    def between_lids(self, x: Floats, y: Floats, margin: float = 0) -> NDArray[np.bool_]:
        """Which points lie between the lids, by at least `margin` pixels. x and y broadcast."""
        top, bottom = (
            lid.height(x) if lid else np.full_like(x, far)
            for lid, far in ((self.upper_lid, -np.inf), (self.lower_lid, np.inf))
        )
        return (y >= top + margin) & (y <= bottom - margin)


@dataclass(frozen=True, eq=False)
class Eye:
    """A grey image with its iris marked. `mask` has the image's size: CLEAR, COVERED or 0."""

    image: Grey
    geometry: Geometry
    mask: Grey


@dataclass(frozen=True, eq=False)
class Strip:
    """An unwrapped iris, not enhanced and not blacked out, with a mask as in `Eye`.

    Row 0 is at the pupil. Column 0 is at three o'clock, and columns run clockwise.
    """

    pixels: Grey
    mask: Grey
