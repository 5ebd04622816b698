"""Daugman's rubber sheet (thesis 2.5.1, step 4)."""

import cv2
import numpy as np

from collarette.core.eye import STRIP_COLUMNS, STRIP_ROWS, Eye, Strip


def unwrap(eye: Eye, rows: int = STRIP_ROWS, columns: int = STRIP_COLUMNS) -> Strip:
    """Sample the iris along lines from the pupil's boundary to the limbus (equation 2.11)."""
    angles = np.arange(columns) * (2 * np.pi / columns)
    depth = ((np.arange(rows, dtype=np.float32) + 0.5) / rows)[:, None]
    inner = np.array(eye.geometry.pupil.points(angles), np.float32)
    outer = np.array(eye.geometry.iris.points(angles), np.float32)
    x, y = (start + depth * (end - start) for start, end in zip(inner, outer, strict=True))
    pixels = cv2.remap(eye.image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    mask = cv2.remap(eye.mask, x, y, cv2.INTER_NEAREST)
    return Strip(np.asarray(pixels, np.uint8), np.asarray(mask, np.uint8))
