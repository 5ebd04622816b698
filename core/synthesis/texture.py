"""What a texture method gives to the camera, and what it learns from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from collarette.core.eye import Grey, Plane


@dataclass(frozen=True, eq=False)
class Texture:
    """An unwrapped iris without lighting, laid out as a strip is and periodic across its columns.

    `values` is the brightness relative to the iris's mean, so it is near 1, and includes the
    radial profile and the ruff. It has 64x512 cells, or more in the same proportion. A
    `photographed` texture came through a camera, and already carries that camera's blur and noise.
    """

    values: Plane
    photographed: bool = False


@dataclass(frozen=True, eq=False)
class Iris:
    """One identity's texture. `vary`, if there is one, draws the texture of each sample."""

    texture: Texture
    vary: Callable[[np.random.Generator], Texture] | None = None


@dataclass(frozen=True, eq=False)
class Examples:
    """Strips to learn from: `pixels` and `masks` are n x 64 x 512, as in `Strip`.

    `eyes` numbers the eye that each strip shows, from 0. Unlabelled images each get their own
    number. `names` holds the images' names, which must never reach an archive.
    """

    pixels: Grey
    masks: Grey
    eyes: NDArray[np.int64]
    names: NDArray[np.str_]
