"""The collarette, where the iris's front layer ends, and the crypts that open in that layer."""

import numpy as np

from collarette.core.eye import Plane
from collarette.core.strip_size import STRIP_COLUMNS, STRIP_ROWS
from collarette.core.synthesis.anatomy.canvas import COLUMNS, along, bump, noise
from collarette.core.synthesis.anatomy.hollows import Hollows, carve
from collarette.core.synthesis.anatomy.traits import Traits


def collarette(rng: np.random.Generator, traits: Traits) -> Plane:
    """The collarette's distance from the pupil at each column: a zigzag about a wavy ring."""
    corners = rng.uniform(0, COLUMNS, rng.integers(30, 60))
    teeth = np.interp(
        np.arange(COLUMNS), corners, rng.standard_normal(len(corners)), period=COLUMNS
    )
    stray = (0.07 + 0.13 * traits.zigzag) * teeth.astype(np.float32) + 0.12 * noise(rng, 1, 8)
    return np.clip(traits.pupillary_width * (1 + stray), 5, 0.75 * STRIP_ROWS)


def crypts(
    rng: np.random.Generator,
    traits: Traits,
    line: Plane,
    roughness: Plane,
    stroma: Plane,
    fibres: Plane,
) -> Plane:
    """The stroma with the crypts cut over it: a bright lip, a shadow within it, a fibrous floor."""
    groups = [_lacunae(rng, traits, line), _arcades(rng, traits, line), _pits(rng, traits, line)]
    lip = rng.uniform(0, 0.15) + 0.4 * traits.crypts
    section = {
        -2.9: 0,
        -1.9: 0.5 * lip,
        -1: lip,
        -0.4: lip,
        0.5: -0.85,
        1.3: -1.1,
        3: -0.75,
        6: -0.6,
    }
    light, inside = carve(groups, roughness, rng.uniform(1.7, 2.5) + traits.crypts, section)
    light[1:-1] += 0.4 * (light[2:] - light[:-2])  # the outer wall faces away from the lamp
    light *= 1 + 0.22 * noise(rng, 8, 64)  # no edge is equally sharp all the way round
    strands = 0.6 * np.minimum(light, 0) * fibres
    return stroma * (1 - 0.85 * bump(inside, -0.5, 1.0)) + light - strands


def ledge(rng: np.random.Generator, traits: Traits, beyond: Plane) -> Plane:
    """The collarette's own edge: a bright cord with a shadow inside it, plain only in places."""
    strength = np.maximum(rng.uniform(0, 0.6) + 0.6 * noise(rng, 1, 24), 0)
    return np.float32(0.035 + 0.05 * traits.relief) * strength * beyond * bump(beyond, 0, 1.3)


def _arcades(rng: np.random.Generator, traits: Traits, line: Plane) -> Hollows:
    """Shallow bays along the inside of the collarette, which give it its scalloped edge."""
    count = rng.integers(25, 90)
    across = rng.uniform(0, STRIP_COLUMNS, count)
    size = rng.lognormal(0, 0.35, count) * (0.45 + traits.pupillary_width / 30)
    length = 4.2 * size * rng.lognormal(0, 0.25, count)
    return Hollows(
        across,
        down=along(line, across) - 0.7 * length + rng.normal(0, 1.2, count),
        width=4.8 * size,
        length=length,
        lean=rng.normal(0, 0.6, count),
        taper=rng.uniform(-0.4, 0.9, count),
        shade=(0.045 + 0.08 * traits.relief + 0.02 * traits.crypts) * rng.gamma(14, 1 / 14, count),
    )


def _lacunae(rng: np.random.Generator, traits: Traits, line: Plane) -> Hollows:
    """Fuchs's crypts: large and deep, in clusters on and beyond the collarette."""
    count = rng.poisson(0.5 + 130 * traits.crypts**2.5)
    clusters = rng.uniform(0, STRIP_COLUMNS, 3 + count // 4)
    across = (rng.choice(clusters, count) + rng.normal(0, 14, count)) % STRIP_COLUMNS
    size = np.minimum(rng.lognormal(0, 0.35, count), 1.5) * (3.6 + 6.5 * traits.crypts)
    return Hollows(
        across,
        down=along(line, across) + rng.normal(1, 3 + 3 * traits.crypts, count),
        width=size,
        length=size * rng.lognormal(-0.15, 0.22, count),
        lean=rng.normal(0, 0.35, count),
        taper=rng.uniform(-0.8, 0.8, count),
        shade=(0.1 + 0.06 * traits.relief) * rng.gamma(16, 1 / 16, count),
    )


def _pits(rng: np.random.Generator, traits: Traits, line: Plane) -> Hollows:
    """Small dark holes, most of them near the collarette."""
    count = rng.poisson(5 + 35 * traits.crypts)
    across = rng.uniform(0, STRIP_COLUMNS, count)
    size = rng.lognormal(0.3, 0.3, count)
    return Hollows(
        across,
        down=along(line, across) - 4 + rng.exponential(6, count),
        width=size,
        length=size * rng.lognormal(0, 0.25, count),
        lean=rng.normal(0, 0.6, count),
        taper=rng.uniform(-0.8, 0.8, count),
        shade=0.09 * rng.gamma(8, 1 / 8, count),
    )
