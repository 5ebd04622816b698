"""Daugman's rubber sheet (thesis 2.5.1, step 4)."""

import cv2
import numpy as np

from collarette.core.eye import Eye, Strip
from collarette.core.planes import resized, sampled
from collarette.core.strip_size import STRIP_COLUMNS, STRIP_ROWS

_WIDEST_STEP = 2.0  # pixels between samples; past this they would alias, and so are averaged
_MOST_SAMPLES = 8  # averaged along each side of a cell


def unwrap(eye: Eye, rows: int = STRIP_ROWS, columns: int = STRIP_COLUMNS) -> Strip:
    """Sample the iris along lines from the pupil's boundary to the limbus (equation 2.11).

    Cells outside the frame have a mask of 0. An iris with many more pixels than the strip has
    cells is averaged over each cell.
    """
    pupil, iris = eye.geometry.pupil, eye.geometry.iris
    steps = (iris.r - pupil.r) / rows, np.pi * (iris.r + pupil.r) / columns
    down, across = (min(max(round(step / _WIDEST_STEP + 0.5), 1), _MOST_SAMPLES) for step in steps)
    x, y = _sheet(eye, rows * down, columns, across)
    pixels = sampled(eye.image, x, y)
    if down * across > 1:
        pixels = resized(pixels, (rows, columns))
        x, y = _sheet(eye, rows, columns, 1)
    mask = cv2.remap(eye.mask, x, y, cv2.INTER_NEAREST)
    return Strip(pixels, np.asarray(mask, np.uint8))


def _sheet(eye: Eye, rows: int, columns: int, samples: int) -> list[np.ndarray]:
    """The x and y of each cell, with `samples` of them centred on each column."""
    angles = (np.arange(columns * samples) - (samples - 1) / 2) * (2 * np.pi / columns / samples)
    depth = ((np.arange(rows, dtype=np.float32) + 0.5) / rows)[:, None]
    inner, outer = (
        np.array([points.real, points.imag], np.float32)
        for points in (eye.geometry.pupil.points(angles), eye.geometry.iris.points(angles))
    )
    return [start + depth * (end - start) for start, end in zip(inner, outer, strict=True)]
