"""The stroma: bundles of radial fibres, bare inside the collarette and seen through crypts."""

import numpy as np

from collarette.core.eye import STRIP_COLUMNS
from collarette.core.synthesis.anatomy.canvas import DOWN, along, bump, noise, ramp, slant
from collarette.core.synthesis.anatomy.hollows import Hollows, carve
from collarette.core.synthesis.anatomy.traits import Traits
from collarette.core.synthesis.periodic import Field


def fibres(rng: np.random.Generator, traits: Traits) -> Field:
    """Rounded strands that branch and cross, thin over thick, with about unit contrast."""
    lean = rng.uniform(0.1, 0.4) * rng.choice([-1, 1])
    thick = slant(bump(noise(rng, 6, 64), 0, 0.4), lean)
    thin = slant(bump(noise(rng, 7, 96), 0, 0.4), -lean)
    weave = np.maximum((0.7 + 0.4 * traits.coarseness) * thick, thin)
    return 2.4 * (weave - weave.mean()) + 0.5 * noise(rng, 10, 256)


def gaps(rng: np.random.Generator, traits: Traits, collarette: Field, roughness: Field) -> Field:
    """The light and shade of the slits between the bundles of the pupillary zone."""
    size = 0.85 + 0.5 * traits.coarseness
    contrast = 0.06 + 0.15 * traits.relief
    count = round(traits.pupillary_width * rng.uniform(10, 16) / size**2)
    across = rng.uniform(0, STRIP_COLUMNS, count)
    share = rng.random(count)
    length = size * rng.lognormal(1.5, 0.35, count)
    slits = Hollows(
        across,
        down=4 + share * np.maximum(along(collarette, across) - 0.7 * length - 4, 1),
        width=size * rng.lognormal(0.72, 0.28, count) * (1.2 - 0.4 * share),
        length=length,
        lean=rng.normal(0, 0.15 + 0.3 * share),
        taper=rng.uniform(-0.8, 0.8, count),
        shade=contrast * rng.gamma(7, 1 / 7, count),
    )
    pitch = size * rng.uniform(7.5, 10)
    count = round(STRIP_COLUMNS / pitch)
    folds = Hollows(
        across=(np.arange(count) + rng.random() + rng.normal(0, 0.3, count))
        * STRIP_COLUMNS
        / count,
        down=rng.normal(2, 1, count),
        width=0.33 * pitch * rng.lognormal(0, 0.2, count),
        length=(2 + 0.2 * traits.pupillary_width) * rng.lognormal(0, 0.3, count),
        lean=rng.normal(0, 0.2, count),
        taper=rng.uniform(-0.9, 0, count),
        shade=contrast * rng.gamma(7, 1 / 7, count),
    )
    section = {-2.6: 0, -1.0: 0.55, -0.5: 0.4, 0.7: -0.8, 1.6: -1.1}
    return carve([folds, slits], roughness, 1.3 * size, section)[0]


def ruff(rng: np.random.Generator) -> Field:
    """How much light the beaded rim of pigment at the pupil's margin swallows, from 0 to 1."""
    width = rng.uniform(0.6, 1.6) * (1 + 0.25 * noise(rng, 1, 128) + 0.2 * noise(rng, 1, 8))
    return rng.uniform(0.2, 0.45) * ramp(DOWN - width, 1.2, -1.2)
