"""The report's pictures of eyes. A hidden eye is drawn as its boundaries alone."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from collarette.core import images, localization
from collarette.core.eye import Eye, Grey
from collarette.core.planes import resized

_SIZE = (256, 192)
_FRAME = 1.35  # half the height of a close-up, in iris radii
_PAPER, _RING = 238, 196


@dataclass(frozen=True)
class Album:
    """A set's pictures. `look` gives an image's eye, its pixels if it has no iris, or None."""

    look: Callable[[int], Eye | Grey | None]
    hidden: Callable[[int], bool]

    def picture(self, image: int, marked: bool) -> bytes | None:
        """A JPEG: the whole image, or if `marked` a close-up with the boundaries drawn on it."""
        seen, hidden = self.look(image), self.hidden(image)
        if not isinstance(seen, Eye):
            return None if seen is None or hidden else _thumbnail(seen)
        if hidden:
            blank = np.where(seen.mask > 0, _RING, _PAPER).astype(np.uint8)
            seen = Eye(blank, seen.geometry, np.zeros_like(seen.mask))
        pixels = localization.overlay(seen) if marked or hidden else seen.image
        return _thumbnail(_close_up(pixels, seen) if marked else pixels)


def _close_up(pixels: Grey, eye: Eye) -> Grey:
    iris = eye.geometry.iris
    down, across = _FRAME * iris.r, _FRAME * iris.r * _SIZE[0] / _SIZE[1]
    top, left = max(round(iris.y - down), 0), max(round(iris.x - across), 0)
    crop = pixels[top : round(iris.y + down), left : round(iris.x + across)]
    return crop if crop.size else pixels


def _thumbnail(pixels: Grey) -> bytes:
    rows, columns = pixels.shape[:2]
    scale = min(_SIZE[0] / columns, _SIZE[1] / rows)
    shape = max(round(rows * scale), 1), max(round(columns * scale), 1)
    return images.encode(resized(pixels, shape), "jpeg")
