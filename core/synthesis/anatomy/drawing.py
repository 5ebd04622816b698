"""One iris, layer by layer."""

import cv2
import numpy as np

from collarette.core import periodic
from collarette.core.eye import CLEAR, Plane
from collarette.core.planes import ramp, resized
from collarette.core.randomness import stream
from collarette.core.strip_size import STRIP_COLUMNS, STRIP_ROWS
from collarette.core.synthesis.anatomy import crypts, stroma, surface
from collarette.core.synthesis.anatomy.canvas import (
    COLUMNS,
    DOWN,
    ROWS,
    SCALE,
    layered_noise,
    noise,
)
from collarette.core.synthesis.anatomy.traits import Traits
from collarette.core.synthesis.texture import Examples, Texture

MOST_RELIEF = np.float32(0.2)
"""The most that relief changes log brightness: light scatters into even the deepest crypt."""
SHADOWING = 1.6
"""How much a groove is darkened, and a ridge lit, against its near surroundings. More is crisper,
until edges ring."""
EXAMPLE_GREY = 128
"""Mean grey of an example strip."""


def draw(rng: np.random.Generator) -> Texture:
    """The texture of a new iris. Layers add in log brightness, as layers of pigment do."""
    traits = Traits.draw(rng)
    collarette = crypts.collarette(rng, traits)
    beyond = DOWN - collarette
    roughness = 0.3 * noise(rng, 24, 192)
    fibres = stroma.fibres(rng, traits)
    bare = ramp(beyond, 2, -3)

    light = stroma.gaps(rng, traits, collarette, roughness)
    light += fibres * ((0.012 + 0.03 * traits.relief) * bare + 0.004 + 0.02 * traits.translucency)
    light += crypts.ledge(rng, traits, beyond)
    light = crypts.crypts(rng, traits, collarette, roughness, light, fibres)
    cords = stroma.trabeculae(rng, traits, collarette) * ramp(DOWN, 2, 10)
    light += cords * (np.maximum((0.03 + 0.06 * traits.relief) * bare - light, 0))
    light = np.tanh(light / MOST_RELIEF) * MOST_RELIEF
    light += surface.mottling(rng) + surface.furrows(rng, traits)
    light += surface.freckles(rng, traits, roughness) + surface.profile(rng, beyond)
    light = _sway(rng, traits, light)
    light += SHADOWING * (light - periodic.blur(light, 0.6 * SCALE, 0.7 * SCALE))
    values = np.exp(light) * (1 - stroma.ruff(rng))
    return Texture(values / values.mean())


def examples(seed: int, count: int) -> Examples:
    """Strips of `count` drawn eyes, for the methods that learn when there is no source."""
    pixels = np.empty((count, STRIP_ROWS, STRIP_COLUMNS), np.uint8)
    for eye in range(count):
        values = draw(stream(seed, "anatomy example", eye)).values
        strip = resized(values, (STRIP_ROWS, STRIP_COLUMNS), cv2.INTER_LANCZOS4)
        pixels[eye] = np.clip(np.rint(EXAMPLE_GREY * strip), 0, 255)
    names = np.array([f"anatomy-{eye}" for eye in range(count)], np.str_)
    return Examples(pixels, np.full_like(pixels, CLEAR), np.arange(count, dtype=np.int64), names)


def _sway(rng: np.random.Generator, traits: Traits, light: Plane) -> Plane:
    """Bend the tissue, so that fibres wave and lean, and furrows are not perfect circles."""
    across = layered_noise(rng, {(4, 12): 1.8 * SCALE, (12, 64): 0.7 * SCALE})
    across += SCALE * 5.5 * noise(rng, 1, 16) * np.tanh(DOWN / traits.pupillary_width - 0.6)
    across += np.arange(COLUMNS, dtype=np.float32)
    down = np.clip(SCALE * DOWN * (1 + 0.02 * noise(rng, 1, 24)) - 0.5, 0, ROWS - 1)
    bent = cv2.remap(light, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    return np.asarray(bent, np.float32)
