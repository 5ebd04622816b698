"""Painting on float32 images: thin strokes, soft bands along a curve, and smooth fields."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from collarette.core.compiled import kernel
from collarette.core.eye import Floats, Plane, Points
from collarette.core.planes import resized


def strokes(image: Plane, paths: Points, widths: ArrayLike, strengths: ArrayLike) -> None:
    """Multiply the image by 1 + strength along each row of `paths` (x + iy in pixels).

    A width is the full width at half strength. Widths and strengths broadcast against `paths`.
    """
    points = np.empty((*paths.shape, 4), np.float32)
    points[..., 0], points[..., 1] = paths.real, paths.imag
    points[..., 2], points[..., 3] = widths, strengths
    _strokes(image, points)


def band(
    image: Plane, rows: Floats, widths: ArrayLike, strengths: ArrayLike, profile: Floats
) -> None:
    """Multiply the image by 1 + strength x profile across a curve with one row for each column.

    The profile is spread from `width` pixels above the curve to as far below, square to the curve.
    """
    columns = np.empty((3, len(rows)), np.float32)
    columns[0], columns[1], columns[2] = rows, widths, strengths
    _band(image, columns, np.asarray(profile, np.float32))


def bell(distance: Floats) -> Floats:
    """1 at 0, falling to 1/e at a distance of 1."""
    return np.exp(-np.minimum(distance * distance, 30))  # the cap avoids slow subnormal numbers


def clouds(rng: np.random.Generator, shape: tuple[int, ...], cell: float) -> Plane:
    """Smooth noise of about unit spread, whose features are `cell` pixels across."""
    coarse = rng.standard_normal((int(shape[0] / cell) + 2, int(shape[1] / cell) + 2), np.float32)
    return resized(coarse, shape, cv2.INTER_CUBIC)


def enlarge(image: Floats, factor: int, smooth: bool = False) -> Plane:
    """The image at `factor` times its size, by cubic interpolation if `smooth`."""
    method = cv2.INTER_CUBIC if smooth else cv2.INTER_LINEAR
    rows, columns = image.shape
    return resized(np.asarray(image, np.float32), (factor * rows, factor * columns), method)


@kernel
def _strokes(image: Plane, points: Plane) -> None:
    rows, columns = image.shape
    flat = image.reshape(-1)
    for path in range(points.shape[0]):
        for joint in range(points.shape[1] - 1):
            a, b = points[path, joint], points[path, joint + 1]
            # Each segment is walked along its longer axis, u, and painted across it, along v.
            u = 0 if abs(b[0] - a[0]) > abs(b[1] - a[1]) else 1
            v = 1 - u
            u_size, v_size = (columns, rows) if u == 0 else (rows, columns)
            u_stride, v_stride = (1, columns) if u == 0 else (columns, 1)
            run, rise = b[u] - a[u], b[v] - a[v]
            slant = np.sqrt(run * run + rise * rise) / abs(run)
            first = max(int(np.ceil(min(a[u], b[u]))), 0)
            for step in range(first, min(int(np.ceil(max(a[u], b[u]))), u_size)):
                share = (step - a[u]) / run
                centre = a[v] + share * rise
                width = (a[2] + share * (b[2] - a[2])) * slant
                reach = max(width, 1.2)  # a stroke thinner than this is fainter instead
                strength = (a[3] + share * (b[3] - a[3])) * width / reach
                for at in range(
                    max(int(centre - reach + 1), 0), min(int(centre + reach + 1), v_size)
                ):
                    fall = max(1 - ((at - centre) / reach) ** 2, 0.0)
                    flat[np.uint64(step * u_stride + at * v_stride)] *= 1 + strength * fall * fall


@kernel
def _band(image: Plane, columns: Plane, profile: Plane) -> None:
    f, u = np.float32, np.uint32
    middle = f((len(profile) - 1) / 2)
    for x in range(image.shape[1]):
        row, strength = columns[0, x], columns[2, x]
        if abs(strength) > 1e-3:
            slope = (columns[0, min(x + 4, image.shape[1] - 1)] - columns[0, max(x - 4, 0)]) / f(8)
            width = columns[1, x] * np.sqrt(f(1) + min(slope * slope, f(4)))
            for y in range(max(int(row - width + 1), 0), min(int(row + width + 1), image.shape[0])):
                place = min(max(middle + middle / width * (f(y) - row), f(0)), f(1.9999) * middle)
                low, high = profile[u(place)], profile[u(u(place) + 1)]
                image[u(y), u(x)] *= f(1) + strength * (
                    low + (place - np.floor(place)) * (high - low)
                )
