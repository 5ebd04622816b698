"""The layout that localize and synthesize share: `eyes.csv`, masks and strips."""

import cmath
import dataclasses
import math
from collections.abc import Mapping

from collarette.core import images
from collarette.core.eye import Contour, Eye, Eyelid, Geometry, Strip

TABLE = "eyes.csv"

_CONTOURS, _LIDS = ("pupil", "iris"), ("upper_lid", "lower_lid")
_CIRCLE, _ELLIPSE = ("x", "y", "r"), ("major", "minor", "angle")
_PARABOLA = tuple(field.name for field in dataclasses.fields(Eyelid))

GEOMETRY_COLUMNS = (
    *(f"{name}_{part}" for parts in (_CIRCLE, _ELLIPSE) for name in _CONTOURS for part in parts),
    *(f"{name}_{part}" for name in _LIDS for part in _PARABOLA),
)
COLUMNS = (
    *("image", "identity", "status", "mask", "strip", "strip_mask"),
    *GEOMETRY_COLUMNS,
    *("subject", "side"),
)
FOLDERS = {
    "mask": "masks",
    "strip": "strips",
    "strip_mask": "strip_masks",
    "enhanced": "enhanced",
    "overlay": "overlays",
    "label_map": "label_maps",
}
"""The columns that name a picture made from an image, and the folder that holds each."""


def pictures(eye: Eye, strip: Strip | None) -> dict[str, bytes]:
    """An eye's mask, and its strip if there is one, as PNG files by column."""
    arrays = {"mask": eye.mask}
    if strip:
        arrays |= {"strip": strip.pixels, "strip_mask": strip.mask}
    return {column: images.encode(pixels) for column, pixels in arrays.items()}


def geometry_cells(geometry: Geometry) -> dict[str, float]:
    """A geometry by column. A lid that was not seen has none."""
    cells: dict[str, float] = {}
    for name in _CONTOURS:
        contour: Contour = getattr(geometry, name)
        values = (contour.x, contour.y, contour.r, *contour.ellipse)
        cells |= _named(name, _CIRCLE + _ELLIPSE, values)
    for name in _LIDS:
        if lid := getattr(geometry, name):
            cells |= _named(name, _PARABOLA, dataclasses.astuple(lid))
    return cells


def geometry_of(cells: Mapping[str, str]) -> Geometry:
    """The geometry in a row, to the precision of its ellipses."""

    def contour(name: str) -> Contour:
        x, y, r, major, _, angle = (float(cells[f"{name}_{part}"]) for part in _CIRCLE + _ELLIPSE)
        return Contour(x, y, r, (cmath.rect(major - r, 2 * math.radians(angle)),))

    def lid(name: str) -> Eyelid | None:
        parts = [cells[f"{name}_{part}"] for part in _PARABOLA]
        return Eyelid(*map(float, parts)) if all(parts) else None

    return Geometry(contour("pupil"), contour("iris"), lid("upper_lid"), lid("lower_lid"))


def _named(name: str, parts: tuple[str, ...], values: tuple[float, ...]) -> dict[str, float]:
    return {f"{name}_{part}": float(value) for part, value in zip(parts, values, strict=True)}
