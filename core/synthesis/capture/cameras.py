"""The two cameras: frame, lamps, and the sensor that each has when there is no source."""

from dataclasses import dataclass

import numpy as np

from collarette.core.synthesis.capture.sensor import Sensor
from collarette.core.synthesis.capture.settings import Camera


@dataclass(frozen=True)
class Rig:
    """Lengths on the face are in iris radii."""

    rows: int
    columns: int
    iris_radius: float
    """Pixels, for a usual iris at the usual distance."""
    aim: complex
    """The point of the face in the middle of the frame."""
    falloff: float
    """The distance from the beam's centre at which the light has dropped to a half."""
    fill: float
    """How far the lamps fill in shadows, from 0 to 1. A ring of them near the eye casts few."""
    lamps: tuple[complex, ...]
    """Where the cornea reflects each lamp."""
    sensor: Sensor


RIGS: dict[Camera, Rig] = {
    "vga": Rig(
        rows=480,
        columns=640,
        iris_radius=96,
        aim=-0.15 + 0.05j,
        falloff=4.4,
        fill=0,
        lamps=(-0.18 - 0.08j, 0.18 - 0.08j),
        sensor=Sensor(
            pupil=19,
            iris=96,
            sclera=120,
            skin=156,
            blur=0.0068,
            noise=0.6,
            mottle=1.3,
            glints=0.002,
        ),
    ),
    "close": Rig(
        rows=280,
        columns=320,
        iris_radius=106,
        aim=0.05j,
        falloff=5.5,
        fill=0.3,
        lamps=tuple((0.14 * np.exp(2j * np.pi * (np.arange(8) + 0.5) / 8)).tolist()),
        sensor=Sensor(
            pupil=38,
            iris=145,
            sclera=178,
            skin=218,
            blur=0.0055,
            noise=2.6,
            mottle=2.0,
            glints=0.0065,
        ),
    ),
}
