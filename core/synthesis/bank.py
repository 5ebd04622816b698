"""Example strips made ready to copy from: no lighting, no radial profile, no lids or lashes."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from collarette.core import periodic
from collarette.core.eye import CLEAR, Grey, Plane
from collarette.core.strip_size import STRIP_ROWS
from collarette.core.synthesis.lighting import flatten

INTRUDING = 2.3
"""Local contrast, over that of the ring's calmer part, that marks a lash or a lid's margin.

Lower catches fainter lashes, and loses the crypts that lie against them.
"""
EDGE_ROWS = 3
"""Rows by the pupil, and by the sclera, that show a boundary more than they show texture."""
LIMBUS_ROWS = 9
"""Outer rows into which the sclera can shine."""
LID_MARGIN, LASH_MARGIN = (11, 15), (3, 5)
"""Rows and columns of the area left out round what is covered, for its shadow or its glow."""


@dataclass(frozen=True, eq=False)
class Bank:
    """Strips whose brightness is `profiles` (n x 64) times 1 + `details` (n x 64 x 512).

    `eyes` numbers the eye of each, from 0 and without gaps.
    """

    details: Plane
    profiles: Plane
    clear: NDArray[np.bool_]
    eyes: NDArray[np.int64]


def prepare(pixels: Grey, masks: Grey, eyes: NDArray[np.int64], photographed: bool) -> Bank:
    """The bank of n x 64 x 512 strips and their masks."""
    details = np.empty(pixels.shape, np.float32)
    profiles = np.empty(pixels.shape[:2], np.float32)
    clear = masks == CLEAR
    for index, (strip, mask) in enumerate(zip(pixels, masks, strict=True)):
        if photographed:
            clear[index] = _tissue(strip, mask)
        values = flatten(strip, clear[index] * np.uint8(CLEAR))
        profiles[index] = values.mean(axis=1)
        details[index] = values / profiles[index, :, None] - 1
    if photographed:
        _drop_sclera(details, profiles)
    return Bank(details, profiles, clear, np.unique(eyes, return_inverse=True)[1])


def _drop_sclera(details: Plane, profiles: Plane) -> None:
    """Keep the limbus no brighter and no rougher than the iris inside it. Capture adds its own."""
    profiles[:, -LIMBUS_ROWS:] = np.minimum.accumulate(profiles[:, -LIMBUS_ROWS:], axis=1)
    spread = details[:, -LIMBUS_ROWS:].std(axis=2, keepdims=True) + 1e-9
    details[:, -LIMBUS_ROWS:] *= np.minimum(spread[:, :1] / spread, 1)


def _tissue(pixels: Grey, mask: Grey) -> NDArray[np.bool_]:
    """The clear cells, less the lashes and lid margins that a mask good enough to match by leaves.

    They are told from crypts by reaching in from the rim, or from something already masked.
    """
    inside = np.arange(STRIP_ROWS).clip(EDGE_ROWS, STRIP_ROWS - 1 - EDGE_ROWS)
    mask = mask[inside]  # the ruff and the limbus belong to the texture, however they are masked
    covered = _grow(mask == 0, LID_MARGIN) | _grow(mask != CLEAR, LASH_MARGIN)
    logs = np.log1p(pixels, dtype=np.float32)
    contrast = periodic.blur(np.abs(logs - periodic.blur(logs, 0.3, 4)), 1.5, 2)
    ranked = np.sort(np.where(covered, np.inf, contrast), axis=1)
    calm = ranked[np.arange(STRIP_ROWS), (~covered).sum(axis=1) * 2 // 5]
    suspect = _grow(contrast > INTRUDING * calm[:, None], LASH_MARGIN) | covered
    suspect[:EDGE_ROWS] = False
    count, labels = cv2.connectedComponents(suspect.view(np.uint8))
    regions = np.asarray(labels, np.int32)
    intruding = np.zeros(count, bool)
    intruding[regions[mask == 0]] = intruding[regions[inside[-1]]] = True
    intruding[0] = False
    tissue = ~(covered | intruding[regions])
    return tissue if tissue.sum() > np.sum(mask == CLEAR) / 4 else mask == CLEAR


def _grow(cells: NDArray[np.bool_], size: tuple[int, int]) -> NDArray[np.bool_]:
    return cv2.dilate(cells.view(np.uint8), np.ones(size, np.uint8)) > 0
