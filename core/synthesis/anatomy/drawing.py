"""One iris, layer by layer."""

import numpy as np
from scipy import ndimage

from collarette.core.eye import CLEAR, STRIP_COLUMNS, STRIP_ROWS
from collarette.core.randomness import stream
from collarette.core.synthesis.texture import Examples, Texture

EXAMPLE_GREY = 128
"""Mean grey of an example strip."""


def draw(rng: np.random.Generator) -> Texture:
    """The texture of a new iris."""

    def noise(down, across):
        white = rng.standard_normal((STRIP_ROWS, STRIP_COLUMNS), np.float32)
        field = ndimage.gaussian_filter(white, (down, across), mode=("reflect", "wrap"))
        return field / field.std()

    depth = np.linspace(0, 1, STRIP_ROWS, dtype=np.float32)[:, None]
    inner = 1 / (1 + np.exp(25 * (depth - 0.35 - 0.06 * noise(20, 5))))
    fibres = 0.03 * noise(5, 1.2) + 0.03 * noise(3, 3)
    crypts = np.clip(noise(3, 3) - 1.2, 0, 0.5) * 0.3
    values = 1 + (fibres - crypts) * (0.6 + inner) - 0.08 * inner - 0.4 * np.exp(-40 * depth)
    return Texture((values / values.mean()).astype(np.float32))


def examples(seed: int, count: int) -> Examples:
    """Strips of `count` drawn eyes, for the methods that learn when there is no source."""
    pixels = np.empty((count, STRIP_ROWS, STRIP_COLUMNS), np.uint8)
    for eye in range(count):
        values = draw(stream(seed, "anatomy example", eye)).values
        pixels[eye] = np.clip(np.rint(EXAMPLE_GREY * values), 0, 255)
    names = np.array([f"anatomy-{eye}" for eye in range(count)], np.str_)
    return Examples(pixels, np.full_like(pixels, CLEAR), np.arange(count, dtype=np.int64), names)
