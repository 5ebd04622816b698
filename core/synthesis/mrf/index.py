"""What the coherent search looks up about a bank. Places are at half resolution."""

import itertools
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from collarette.core import periodic
from collarette.core.eye import Plane
from collarette.core.planes import resized
from collarette.core.strip_size import STRIP_COLUMNS, STRIP_ROWS
from collarette.core.synthesis.bank import Bank

ROWS, COLUMNS = STRIP_ROWS // 2, STRIP_COLUMNS // 2
HIGH, WIDE = 14, 16
"""A patch. Larger keeps more of a crypt whole, and copies a longer run of one eye."""
TRAITS = 4
"""The log contrast of a patch's grain, and of the relief of its inner, middle and outer third."""
TRAIT_UNIT = 1 / 16
"""Traits are stored as bytes, in steps of this much of a natural logarithm."""
COVERED_COST = 30.0
"""The cost of a patch for the share of it that is covered. A mismatch costs from 0 to 2."""
NEAR_COVER_COST, NEAR = 10.0, 9.0
"""The cost for the covered share of its surroundings, and their sigma. Stray lashes lie there."""


@dataclass(frozen=True, eq=False)
class Index:
    """Each array has a row for every strip. A patch's place is its top-left corner."""

    halves: Plane
    """The details at half resolution, with WIDE columns repeated at the end."""
    risks: Plane
    """The cost of the patch at each place for showing, or lying near, what is not iris."""
    traits: NDArray[np.int8]
    """TRAITS x places."""
    characters: Plane
    """The median traits of each strip's clear patches: TRAITS x rows of places."""


def build(bank: Bank) -> Index:
    """Index every strip."""
    halves, risks, traits, characters = map(
        np.stack, zip(*map(_entry, bank.details, bank.clear), strict=True)
    )
    return Index(np.pad(halves, ((0, 0), (0, 0), (0, WIDE)), "wrap"), risks, traits, characters)


def halve(values: Plane) -> Plane:
    """A strip of any size at half resolution."""
    return resized(values, (ROWS, COLUMNS))


def _entry(detail: Plane, clear: NDArray[np.bool_]) -> tuple[Plane, Plane, NDArray[np.int8], Plane]:
    half, covered = halve(detail), halve((~clear).astype(np.float32))
    near = periodic.blur(covered, NEAR / 2, NEAR)
    risks = _patch_means(COVERED_COST * covered + NEAR_COVER_COST * near, 0, HIGH)
    grain = halve(np.abs(detail - periodic.blur(detail, 0.8, 0.8)))
    relief = np.abs(half - periodic.blur(half, 3, 3))
    thirds = np.linspace(1, HIGH, TRAITS).astype(int)
    contrasts = [_patch_means(grain, 1, HIGH)]
    contrasts += [_patch_means(relief, *rows) for rows in itertools.pairwise(thirds)]
    traits = np.rint(np.log(np.maximum(contrasts, 1e-3)) / TRAIT_UNIT).astype(np.int8)
    safest = np.argsort(risks, axis=1, kind="stable")[None, :, : COLUMNS // 3]
    character = np.median(np.take_along_axis(traits, safest, axis=2), axis=2)
    return half, risks, traits, character.astype(np.float32)


def _patch_means(values: Plane, first: int, last: int) -> Plane:
    """The mean of those rows of the patch at every place."""
    wrapped = np.hstack([values, values[:, :WIDE]])
    means = cv2.blur(wrapped, (WIDE, last - first), anchor=(0, 0))
    return np.asarray(means[first : first + ROWS - HIGH + 1, :COLUMNS], np.float32)
