"""The front layer of the ciliary zone: its mottling, contraction furrows and freckles."""

import numpy as np

from collarette.core.eye import Plane
from collarette.core.planes import ramp
from collarette.core.strip_size import STRIP_COLUMNS, STRIP_ROWS
from collarette.core.synthesis.anatomy.canvas import DOWN, bump, layered_noise, noise
from collarette.core.synthesis.anatomy.hollows import Hollows, carve
from collarette.core.synthesis.anatomy.traits import Traits


def mottling(rng: np.random.Generator) -> Plane:
    """Uneven pigment and low radial folds, at every size from clouds to felt."""
    octaves = {(3, 24): 0.017, (4, 64): 0.011, (12, 96): 0.006, (56, 384): 0.011}
    strength = rng.lognormal(0, 0.18)
    sizes = {knots: strength * rng.lognormal(0, 0.25) * size for knots, size in octaves.items()}
    return layered_noise(rng, sizes)


def furrows(rng: np.random.Generator, traits: Traits) -> Plane:
    """Broken arcs in the outer iris, each a dark groove beside a bright fold."""
    arcs = noise(rng, 44, 24)
    grooves = arcs * np.minimum(np.abs(arcs), 1.2)
    grooves[:-2] -= 0.6 * grooves[2:]
    zone = bump(DOWN, rng.uniform(0.62, 0.85) * STRIP_ROWS, rng.uniform(5, 10))
    return 0.024 * traits.furrows * zone * grooves


def freckles(rng: np.random.Generator, traits: Traits, roughness: Plane) -> Plane:
    """Soft, ragged spots of pigment, which near-infrared light shows only faintly."""
    count = rng.poisson(40 * traits.freckles)
    size = rng.lognormal(0.7, 0.4, count)
    spots = Hollows(
        across=rng.uniform(0, STRIP_COLUMNS, count),
        down=rng.uniform(traits.pupillary_width, 0.9 * STRIP_ROWS, count),
        width=size,
        length=size * rng.lognormal(0.25, 0.2, count),
        lean=rng.normal(0, 0.3, count),
        taper=rng.uniform(-0.6, 0.6, count),
        shade=0.06 * rng.gamma(5, 1 / 5, count),
    )
    return carve([spots], roughness, -6, {-2.5: 0, -1: -0.2, 1: -0.8, 3: -1})[0]


def profile(rng: np.random.Generator, beyond: Plane) -> Plane:
    """The slow change of brightness with radius. `beyond` is the distance past the collarette."""
    tongues = np.exp(rng.uniform(1.5, 2.4) + 0.35 * noise(rng, 1, 48))
    ridge = rng.uniform(0.01, 0.08) * bump(np.divide(beyond, tongues), 0.2, 1)
    inner = rng.normal(-0.02, 0.03) * ramp(beyond, 2, -2)
    slope = rng.normal(-0.11, 0.08) * DOWN / STRIP_ROWS
    sphincter = rng.uniform(0, 0.18) * bump(DOWN, 0, rng.uniform(3, 8))
    limbus = rng.uniform(0.02, 0.09) * ramp(DOWN, 44, 64)
    return ridge + inner + (slope - sphincter - limbus)
