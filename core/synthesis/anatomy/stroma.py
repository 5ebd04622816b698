"""The stroma: bundles of radial fibres, bare inside the collarette and seen through crypts."""

import numpy as np

from collarette.core.eye import STRIP_COLUMNS
from collarette.core.synthesis.anatomy.canvas import DOWN, along, blur, noise, ramp
from collarette.core.synthesis.anatomy.hollows import Hollows, carve
from collarette.core.synthesis.anatomy.traits import Traits
from collarette.core.synthesis.periodic import Field


def fibres(rng: np.random.Generator, traits: Traits) -> Field:
    """Two layers of radial strands, thick under thin, with about unit contrast."""
    thick = 0.75 - np.abs(noise(rng, 6, 96))
    return (0.8 + 0.8 * traits.coarseness) * thick + (0.9 - 0.4 * traits.coarseness) * noise(
        rng, 9, 256
    )


def gaps(rng: np.random.Generator, traits: Traits, collarette: Field, roughness: Field) -> Field:
    """The light and shade of the slits between the bundles of the pupillary zone."""
    size = 0.8 + 0.5 * traits.coarseness
    count = round(traits.pupillary_width * rng.uniform(9, 14) / size**2)
    across = rng.uniform(0, STRIP_COLUMNS, count)
    limit = along(collarette, across)
    share = rng.random(count)
    length = size * rng.lognormal(1.3, 0.35, count)
    slits = Hollows(
        across,
        down=1 + share * np.maximum(limit - 0.7 * length, 2),
        width=size * rng.lognormal(0.55, 0.3, count) * (1.2 - 0.4 * share),
        length=length,
        lean=rng.normal(0, 0.15 + 0.3 * share),
        taper=rng.uniform(-0.8, 0.8, count),
        shade=(0.07 + 0.13 * traits.relief) * rng.lognormal(0, 0.4, count),
    )
    _, shade = carve([slits], roughness, wall=1.2 * size, softness=1.8)
    return 0.9 * blur(shade, 2.0) - 1.3 * shade


def ruff(rng: np.random.Generator) -> Field:
    """How much light the beaded rim of pigment at the pupil's margin swallows, from 0 to 1."""
    width = rng.uniform(0.6, 1.6) * (1 + 0.25 * noise(rng, 1, 128) + 0.2 * noise(rng, 1, 8))
    return rng.uniform(0.3, 0.55) * ramp(DOWN - width, 1.2, -1.2)
