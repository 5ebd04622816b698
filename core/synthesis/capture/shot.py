"""The values drawn for one photograph."""

from dataclasses import dataclass
from typing import Self

import numpy as np

_CENTRED = {
    "tilt",
    "gaze_x",
    "gaze_y",
    "distance",
    "offset_x",
    "offset_y",
    "lid_opening",
    "exposure",
}
_MOSTLY_LOW = {"stretch", "reflections", "defocus", "motion_blur"}
_HABIT = 0.3  # the share of the range of dilation that lies between people and not between samples


@dataclass(frozen=True)
class Shot:
    """One value for each entry of `settings.DRAWN`."""

    dilation: float
    stretch: float
    pupil_shift: float
    tilt: float
    gaze_x: float
    gaze_y: float
    distance: float
    offset_x: float
    offset_y: float
    lid_opening: float
    exposure: float
    light_angle: float
    reflections: float
    defocus: float
    motion_blur: float
    lens_distortion: float
    noise: float
    pupil_shift_angle: float
    motion_angle: float

    @classmethod
    def draw(
        cls, ranges: dict[str, tuple[float, float]], pupil_habit: float, rng: np.random.Generator
    ) -> Self:
        """Pose and exposure favour the middle of their ranges, and what degrades the low end."""
        values = {}
        for name, (low, high) in ranges.items():
            share, other = rng.random(2).tolist()
            if name in _CENTRED:
                share = (share + other) / 2
            elif name in _MOSTLY_LOW:
                share **= 3
            elif name == "dilation":
                share += _HABIT * (pupil_habit - share)
            values[name] = low + share * (high - low)
        return cls(
            **values, pupil_shift_angle=rng.uniform(0, 360), motion_angle=rng.uniform(0, 180)
        )
