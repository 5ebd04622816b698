"""A camera's grey levels, sharpness and noise."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from collarette.core.eye import CLEAR, Eye


@dataclass(frozen=True)
class Sensor:
    """Median grey levels."""

    iris: float


def learn_sensor(eyes: Sequence[Eye]) -> Sensor:
    """The sensor that took these eyes."""
    return Sensor(float(np.median(np.concatenate([e.image[e.mask == CLEAR] for e in eyes]))))
