"""Openings in a sheet of tissue. Where two meet, a strand is left standing between them."""

from dataclasses import dataclass, fields

import numpy as np

from collarette.core.compiled import kernel
from collarette.core.eye import Floats, Plane
from collarette.core.synthesis.anatomy.canvas import COLUMNS, ROWS, SCALE

REACH, DEEPEST = 3.0, 8.0
"""How far outside an opening, and inside it, its section is drawn, in strip cells."""
FADE = 0.4
"""Openings slope: they are deeper by this share at the outer end, and shallower at the inner."""
STEPS = 8
"""Entries to a strip cell in the table of a section."""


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
    groups: list[Hollows], roughness: Plane, wall: float, section: dict[float, float]
) -> tuple[Plane, Plane]:
    """The change that the openings make in log brightness, and the distance inside their edges.

    An opening whose centre falls within an earlier one is left out.
    `section` gives that change, for a shade of 1, at a few distances inside an edge. `roughness`
    moves the edges, and `wall` is the width of a strand between two openings.
    """
    columns = [
        np.concatenate([getattr(g, field.name) for g in groups]) for field in fields(Hollows)
    ]
    table = np.column_stack(columns).astype(np.float32)
    distances = np.arange(-REACH, DEEPEST, 1 / STEPS)
    lights = np.interp(distances, list(section), list(section.values())).astype(np.float32)
    return _carve(table, roughness, np.float32(wall), lights)


@kernel
def _carve(table: Plane, roughness: Plane, wall: np.float32, lights: Plane) -> tuple[Plane, Plane]:
    """Keep each cell's distance inside the two nearest edges: a strand is where those are alike."""
    one, reach, cell = np.float32(1), np.float32(REACH), np.float32(1 / SCALE)
    first = np.full((ROWS, COLUMNS), -reach, np.float32)
    second = np.full((ROWS, COLUMNS), -reach, np.float32)
    shades = np.zeros((ROWS, COLUMNS), np.float32)
    for index in range(len(table)):
        across, down, width, length, lean, taper, shade = table[index]
        taken = first[min(ROWS - 1, max(0, int(down * SCALE))), int(across * SCALE) % COLUMNS]
        if taken > 0:
            continue
        top, bottom = (down - length - reach) * SCALE, (down + length + reach) * SCALE
        for row in range(max(0, int(top)), min(ROWS, int(bottom) + 1)):
            v = (np.float32(row + 0.5) * cell - down) / length
            middle = across + lean * v * length + np.float32(COLUMNS / SCALE)
            place = min(one, max(-one, v))
            half = width * (one + np.float32(0.5) * place * (taper - np.float32(0.7) * place))
            here = shade * (one + np.float32(FADE) * place)
            start = int((middle - half - reach) * SCALE)
            column = start % COLUMNS
            for step in range(start, int((middle + half + reach) * SCALE) + 1):
                u = (np.float32(step) * cell - middle) / half
                squared = u * u + v * v + np.float32(1e-6)
                slope = np.sqrt((u / half) ** 2 + (v / length) ** 2 + np.float32(1e-6))
                inside = (np.sqrt(squared) - squared) / slope
                before = first[row, column]
                second[row, column] = max(second[row, column], min(before, inside))
                first[row, column] = max(before, inside)
                shades[row, column] = here if inside > before else shades[row, column]
                column = column + 1 if column < COLUMNS - 1 else 0
    for row in range(ROWS):
        for column in range(COLUMNS):
            edge = first[row, column]
            if edge > -reach:
                strand = (edge - second[row, column] - wall) * np.float32(0.5)
                corner = max(np.float32(0), one - abs(edge - strand))
                inside = min(edge, strand) - np.float32(0.25) * corner**2 + roughness[row, column]
                first[row, column] = inside
                shades[row, column] *= lights[
                    min(len(lights) - 1, max(0, int((inside + reach) * STEPS)))
                ]
    return shades, first
