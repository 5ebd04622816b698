"""Between the face and the image: distance, tilt, translation and the lens (thesis 3.3.1)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from collarette.core.eye import Floats, Points

_FIELD = 1.3  # half diagonals; past this the lens model, which may fold back, is held constant
_RADII = np.linspace(0, _FIELD, 256)


@dataclass(frozen=True)
class View:
    """Points are x + iy: pixels in the image, and iris radii on the face (see `lids`)."""

    rows: int
    columns: int
    origin: complex
    """Where the face's origin would be without the lens, from the image's centre."""
    turn: complex
    """Pixels in one iris radius, turned by the head's tilt."""
    mirrored: bool
    distortion: float
    """k of equation 3.3, for radii in half diagonals."""

    @property
    def centre(self) -> complex:
        """The middle of the image."""
        return complex(self.columns - 1, self.rows - 1) / 2

    @property
    def scale(self) -> float:
        """Pixels in one iris radius."""
        return abs(self.turn)

    def direction(self, vector: complex) -> complex:
        """A vector of the image on the face, at the same length."""
        turned = complex(vector * self.scale / self.turn)
        return -turned.conjugate() if self.mirrored else turned

    def to_face(self, pixels: Points) -> Points:
        """Undo the lens (equation 3.3), then the pose."""
        distorted = pixels - self.centre
        undistorted = distorted * self._gain(np.abs(distorted))
        return self.mirror((undistorted - self.origin) / self.turn)

    def to_image(self, points: Points) -> Points:
        """Apply the pose, then the lens: solve equation 3.4 for r_d, and use equation 3.5."""
        undistorted = self.mirror(points) * self.turn + self.origin
        return self.centre + undistorted / np.interp(np.abs(undistorted), *self._gains)

    def mirror(self, points: Points) -> Points:
        """Swap a right eye's own left and right with those of face coordinates."""
        return -np.conj(points) if self.mirrored else points

    @cached_property
    def _gains(self) -> tuple[Floats, Floats]:
        """A table of r_u, and r_u / r_d."""
        radii = _RADII * abs(self.centre)
        gains = self._gain(radii)
        return radii * gains, gains

    def _gain(self, radii: Floats) -> Floats:
        """r_u / r_d at each distorted radius."""
        return 1 + self.distortion * np.minimum(radii / abs(self.centre), _FIELD) ** 2
