"""What kind of iris an eye has, before any of its detail is drawn."""

from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Traits:
    """Each runs from 0, for none, to 1, for as much as eyes show, unless it says otherwise."""

    pupillary_width: float
    """Mean distance from the pupil to the collarette, in strip cells."""
    zigzag: float
    """How far the collarette strays from a circle."""
    crypts: float
    """From a smooth eye to one whose front layer is mostly holes."""
    coarseness: float
    """Thickness of the bundles of fibres."""
    relief: float
    """Contrast between the bundles and the gaps between them."""
    translucency: float
    """How much the fibres show through the front layer, as they do in lightly pigmented eyes."""
    furrows: float
    freckles: float

    @classmethod
    def draw(cls, rng: np.random.Generator) -> Self:
        """Most eyes have few crypts and a thick front layer; crypts go with a wide inner zone."""
        crypts = rng.beta(0.8, 1.7)
        return cls(
            pupillary_width=10 + 19 * rng.beta(2, 2) + 8 * crypts,
            zigzag=rng.beta(2, 2),
            crypts=crypts,
            coarseness=rng.beta(2, 2),
            relief=rng.beta(2, 2),
            translucency=rng.beta(0.7, 2.5),
            furrows=rng.beta(1.2, 1.6),
            freckles=rng.beta(0.6, 2),
        )
