"""What MRF synthesis keeps of its examples."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from collarette.core.eye import CLEAR
from collarette.core.synthesis.lighting import flatten
from collarette.core.synthesis.mrf.settings import Mrf
from collarette.core.synthesis.texture import Examples


@dataclass(frozen=True, eq=False)
class Model:
    """Example strips without their lighting."""

    values: NDArray[np.float32]
    clear: NDArray[np.bool_]
    photographed: bool


def learn(examples: Examples, settings: Mrf, seed: int, photographed: bool) -> Model:
    """Prepare the examples."""
    pixels, masks = examples.pixels[:256], examples.masks[:256]
    values = np.stack([flatten(*strip) for strip in zip(pixels, masks, strict=True)])
    return Model(values, masks == CLEAR, photographed)


def describe(model: Model, settings: Mrf) -> dict[str, Any]:
    """What a job's result says of the model."""
    return {"search": settings.search, "strips": len(model.values)}
