"""The stroma: bundles of radial fibres, bare inside the collarette and seen through crypts."""

import cv2
import numpy as np

from collarette.core.eye import Plane
from collarette.core.planes import FRACTION_BITS, fixed_point, ramp
from collarette.core.strip_size import STRIP_COLUMNS
from collarette.core.synthesis.anatomy.canvas import (
    COLUMNS,
    DOWN,
    ROWS,
    SCALE,
    along,
    bump,
    noise,
    slant,
)
from collarette.core.synthesis.anatomy.hollows import Hollows, carve
from collarette.core.synthesis.anatomy.traits import Traits


def fibres(rng: np.random.Generator, traits: Traits) -> Plane:
    """Rounded strands that branch and cross, thin over thick, with about unit contrast."""
    lean = rng.uniform(0.2, 0.6) * rng.choice([-1, 1])
    thick = slant(bump(noise(rng, 6, 64), 0, 0.4), lean)
    thin = slant(bump(noise(rng, 7, 96), 0, 0.4), -lean)
    weave = np.maximum((0.7 + 0.4 * traits.coarseness) * thick, thin)
    return 2.4 * (weave - weave.mean()) + 0.5 * noise(rng, 10, 256)


def gaps(rng: np.random.Generator, traits: Traits, collarette: Plane, roughness: Plane) -> Plane:
    """The light and shade of the slits between the bundles of the pupillary zone."""
    size = 0.9 + 0.6 * traits.coarseness
    contrast = 0.05 + 0.15 * traits.relief
    count = round(traits.pupillary_width * rng.uniform(10, 16) / size**2)
    across = rng.uniform(0, STRIP_COLUMNS, count)
    share = rng.random(count)
    length = size * rng.lognormal(1.25, 0.35, count)
    slits = Hollows(
        across,
        down=4 + share * np.maximum(along(collarette, across) - 0.7 * length - 4, 1),
        width=size * rng.lognormal(0.85, 0.25, count) * (1.2 - 0.4 * share),
        length=length,
        lean=rng.normal(0, 0.2 + 0.6 * share),
        taper=rng.uniform(-0.8, 0.8, count),
        shade=contrast * rng.gamma(10, 1 / 10, count),
    )
    pitch = size * rng.uniform(7, 9)
    count = round(STRIP_COLUMNS / pitch)
    folds = Hollows(
        across=(np.arange(count) + rng.random() + rng.normal(0, 0.3, count))
        * STRIP_COLUMNS
        / count,
        down=rng.normal(2, 1, count),
        width=0.33 * pitch * rng.lognormal(0, 0.2, count),
        length=(3 + 0.2 * traits.pupillary_width) * rng.lognormal(0, 0.3, count),
        lean=rng.normal(0, 0.2, count),
        taper=rng.uniform(-0.9, 0, count),
        shade=(0.04 + contrast) * rng.gamma(10, 1 / 10, count),
    )
    section = {-2.4: 0, -0.9: 0.35, -0.4: 0.3, 0.5: -0.8, 1.4: -0.9}
    return carve([folds, slits], roughness, 1.6 * size, section)[0]


def trabeculae(rng: np.random.Generator, traits: Traits, collarette: Plane) -> Plane:
    """How much of each cell lies under the cords that branch inwards from the collarette.

    They leave it at a slant, cross one another and any crypts, and turn to run at the pupil.
    """
    count = round(rng.uniform(70, 150) * (1 - 0.4 * traits.crypts))
    across = rng.uniform(0, STRIP_COLUMNS, (count, 1))
    start = along(collarette, across) + rng.uniform(0, 3 + 5 * traits.crypts**2, (count, 1))
    run = start * rng.uniform(0.45, 1, (count, 1))
    lean = rng.choice([-1, 1], (count, 1)) * rng.uniform(0.5, 1.8, (count, 1))
    share = np.linspace(0, 1, 6)
    paths = SCALE * (across + lean * run * share * (1 - 0.45 * share) + 1j * (start - run * share))
    margin = COLUMNS // 8  # cords that cross three o'clock run into it, and are folded back
    sheet = np.zeros((ROWS, COLUMNS + 2 * margin), np.uint8)
    points = fixed_point(paths + margin)
    for third, (cover, thickness) in enumerate([(170, 1), (255, 1), (255, 2)]):
        lines = list(points[third::3])
        cv2.polylines(sheet, lines, False, (cover,), thickness, cv2.LINE_AA, FRACTION_BITS)
    cords = sheet[:, margin:-margin]
    np.maximum(cords[:, :margin], sheet[:, -margin:], out=cords[:, :margin])
    np.maximum(cords[:, -margin:], sheet[:, :margin], out=cords[:, -margin:])
    return cords * np.float32(1 / 255)


def ruff(rng: np.random.Generator) -> Plane:
    """How much light the beaded rim of pigment at the pupil's margin swallows, from 0 to 1."""
    width = rng.uniform(0.6, 1.6) * (1 + 0.25 * noise(rng, 1, 128) + 0.2 * noise(rng, 1, 8))
    return rng.uniform(0.2, 0.45) * ramp(DOWN - width, 1.2, -1.2)
