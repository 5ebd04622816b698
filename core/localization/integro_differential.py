"""Daugman's integro-differential operator (thesis 2.5.1, steps 1 and 2).

Equation 2.9 differentiates the mean brightness of a circle by its radius. That is the mean of the
outward gradient round the circle, which is how it is computed here.
"""

from dataclasses import dataclass

import numpy as np

from collarette.core.compiled import kernel
from collarette.core.eye import Contour, Floats, Plane


def arcs(start: float, stop: float, count: int) -> Floats:
    """`count` angles on the right between two in degrees, and their mirror images on the left."""
    right = np.radians(start + (np.arange(count) + 0.5) * (stop - start) / count)
    return np.concatenate([right, np.pi - right])


@dataclass(frozen=True, eq=False)
class Circles:
    """The circles to try at each centre: whole-pixel offsets (radius x angle x 2) and normals."""

    radii: Floats
    offsets: np.ndarray
    normals: Plane


def circles(radii: np.ndarray, angles: Floats) -> Circles:
    """Circles of the given radii in pixels, each sampled at the given angles."""
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    offsets = np.rint(radii[:, None, None] * normals).astype(np.int64)
    return Circles(radii, offsets, normals.astype(np.float32))


def gradients(brightness: np.ndarray, knee: float | None) -> Plane:
    """The x and y derivatives, 2 x rows x columns.

    With a `knee`, a gradient much steeper than that counts as 1, so that a few lashes cannot
    outweigh a faint edge that goes all round. Without, the operator is the published one.
    """
    slopes = np.zeros((2, *brightness.shape), np.float32)
    _differentiate(brightness, np.float32(knee or 1), np.float32(knee is not None), slopes)
    return slopes


def responses(slopes: Plane, tried: Circles, rows: range, columns: range) -> Plane:
    """The operator for each radius and each centre in a box: radius x row x column."""
    totals = np.zeros((len(tried.radii), len(rows), len(columns)), np.float32)
    normals = tried.normals / np.float32(len(tried.normals))
    _integrate(slopes, tried.offsets, normals, rows.start, columns.start, totals)
    return totals


def strongest(slopes: Plane, tried: Circles, rows: range, columns: range) -> Contour:
    """The circle, darker inside than outside, at which the operator peaks."""
    totals = responses(slopes, tried, rows, columns)
    size, row, column = np.unravel_index(totals.argmax(), totals.shape)
    return Contour(columns[column], rows[row], float(tried.radii[size]))


def path_sums(lines: Plane, paths: np.ndarray, starts: range) -> Plane:
    """The operator along any family of curves: path x start.

    Each path gives a whole offset on every line, and is tried from every start. Lines are rays
    for a circle that is off centre, and image columns for a parabola.
    """
    totals = np.zeros((len(paths), len(starts)), np.float32)
    _sum_paths(np.ascontiguousarray(lines), paths, starts.start, totals)
    return totals


@kernel
def _differentiate(plane: Plane, knee: np.float32, damping: np.float32, slopes: Plane) -> None:
    eighth = np.float32(0.125)
    for y in range(1, plane.shape[0] - 1):
        above, here, below = plane[y - 1], plane[y], plane[y + 1]
        across, down = slopes[0, y], slopes[1, y]
        for x in range(plane.shape[1] - 2):  # Sobel's weights
            falling, rising = below[x + 2] - above[x], above[x + 2] - below[x]
            level, upright = here[x + 2] - here[x], below[x + 1] - above[x + 1]
            dx = (falling + rising + level + level) * eighth
            dy = (falling - rising + upright + upright) * eighth
            gain = np.float32(1) / np.sqrt(knee * knee + damping * (dx * dx + dy * dy))
            across[x + 1], down[x + 1] = dx * gain, dy * gain


@kernel
def _integrate(
    slopes: Plane, offsets: np.ndarray, normals: Plane, top: int, left: int, totals: Plane
) -> None:
    _, height, width = slopes.shape
    sizes, rows, columns = totals.shape
    for size in range(sizes):
        for ray in range(len(normals)):
            x, y = left + offsets[size, ray, 0], top + offsets[size, ray, 1]
            cos, sin = normals[ray, 0], normals[ray, 1]
            skip = max(0, -x)
            # Unsigned indices spare numba its check for negative ones, and let the loop vectorize.
            first, source = np.uint64(skip), np.uint64(x + skip)
            count = np.uint64(max(0, min(columns, width - x) - skip))
            for row in range(max(0, -y), min(rows, height - y)):
                for i in range(count):
                    totals[size, row, first + i] += (
                        slopes[0, y + row, source + i] * cos + slopes[1, y + row, source + i] * sin
                    )


@kernel
def _sum_paths(lines: Plane, paths: np.ndarray, top: int, totals: Plane) -> None:
    for shape in range(len(paths)):
        for x in range(len(lines)):
            y = top + paths[shape, x]
            skip = max(0, -y)
            first, source = np.uint64(skip), np.uint64(y + skip)
            for i in range(np.uint64(max(0, min(totals.shape[1], lines.shape[1] - y) - skip))):
                totals[shape, first + i] += lines[x, source + i]
