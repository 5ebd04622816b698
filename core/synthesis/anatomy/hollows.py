"""Openings in a sheet of tissue. Where two meet, a strand is left standing between them."""

from dataclasses import dataclass, fields

import numpy as np

from collarette.core.compiled import kernel
from collarette.core.eye import Floats
from collarette.core.synthesis.anatomy.canvas import COLUMNS, ROWS, SCALE
from collarette.core.synthesis.periodic import Field

REACH = 3.0
"""How far outside an opening its distance is worked out, in strip cells."""


@dataclass(frozen=True, eq=False)
class Hollows:
    """Leaf shapes, one an element: centre, half width and half length, in strip cells.

    `lean` is the shift round the iris for each cell outwards. `taper`, from -1 to 1, is how much
    wider the outer end is. `shade` is the share of the light that the opening swallows.
    """

    across: Floats
    down: Floats
    width: Floats
    length: Floats
    lean: Floats
    taper: Floats
    shade: Floats


def carve(
    groups: list[Hollows], roughness: Field, wall: float, softness: float
) -> tuple[Field, Field]:
    """How open each cell of the canvas is, from 0 to 1, and that times its opening's shade.

    `roughness` moves the edges, `wall` is the width of a strand between two openings, and
    `softness` the width of an edge, all in strip cells.
    """
    columns = [
        np.concatenate([getattr(g, field.name) for g in groups]) for field in fields(Hollows)
    ]
    table = np.column_stack(columns).astype(np.float32)
    return _carve(table, roughness, np.float32(wall), np.float32(softness))


@kernel
def _carve(
    table: Field, roughness: Field, wall: np.float32, softness: np.float32
) -> tuple[Field, Field]:
    deepest = np.full((ROWS, COLUMNS), -REACH, np.float32)
    second = np.full((ROWS, COLUMNS), -REACH, np.float32)
    shades = np.zeros((ROWS, COLUMNS), np.float32)
    for index in range(len(table)):
        across, down, width, length, lean, taper, shade = table[index]
        top, bottom = (down - length - REACH) * SCALE, (down + length + REACH) * SCALE
        for row in range(max(0, int(top)), min(ROWS, int(bottom) + 1)):
            v = ((row + 0.5) / SCALE - down) / length
            middle = across + lean * v * length + COLUMNS / SCALE
            half = width * (1 + 0.6 * taper * min(1.0, max(-1.0, v)))
            for step in range(
                int((middle - half - REACH) * SCALE), int((middle + half + REACH) * SCALE) + 1
            ):
                column = step % COLUMNS
                u = (step / SCALE - middle) / half
                radius = np.sqrt(u * u + v * v) + 1e-6
                slope = np.sqrt((u / half) ** 2 + (v / length) ** 2) + 1e-6
                inside = (1 - radius) * radius / slope
                if inside > deepest[row, column]:
                    second[row, column] = deepest[row, column]
                    deepest[row, column], shades[row, column] = inside, shade
                elif inside > second[row, column]:
                    second[row, column] = inside
    for row in range(ROWS):
        for column in range(COLUMNS):
            edge = deepest[row, column]
            strand = (edge - second[row, column] - wall) * np.float32(0.5)
            corner = max(np.float32(0), np.float32(1) - abs(edge - strand))
            inside = min(edge, strand) - np.float32(0.25) * corner * corner + roughness[row, column]
            share = min(np.float32(1), max(np.float32(0), inside / softness + np.float32(0.5)))
            deepest[row, column] = share
            shades[row, column] *= share
    return deepest, shades
