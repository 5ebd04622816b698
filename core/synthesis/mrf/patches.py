"""Choosing patches: a causal neighbourhood search, a patch at a time, at half resolution."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from collarette.core.compiled import kernel
from collarette.core.eye import Plane
from collarette.core.synthesis.mrf.index import COLUMNS, HIGH, ROWS, TRAIT_UNIT, TRAITS, WIDE, Index

Integers = NDArray[np.int64]

TOPS = (0, 9, 18)
"""The top row of each ring of patches."""
PER_RING = 24
"""Patches in a ring. What they have over its length is their overlap."""
PATCHES = len(TOPS) * PER_RING

TRIES = 18
"""Rows of examples that are searched, at every angle, for each patch. More joins better."""
ROW_SLACK = 2
"""Rows from its own radius at which a patch may be taken."""
MOST_SHARE = 1.5
"""How many times its even share of the patches one eye may give."""
GUIDE_WEIGHT = 0.5
"""Of a pixel of the guide, against one of a patch that is already placed."""
TRAIT_COST = 0.5
"""The cost of a trait's squared log ratio to the one wanted. A mismatch costs from 0 to 2."""
TURN_COST = 1.0
"""The cost of turning a patch by a right angle. A camera is sharper one way than the other."""
REUSE_COST = 0.2
"""The cost of taking the same place in an eye again."""
SAME_TURN, SECTOR = 8, 40
"""Two patches of one eye that land within SECTOR columns must move apart by over SAME_TURN."""
FORBIDDEN = 100.0

STRIP, ROW, COLUMN, MIRRORED, TOP, LEFT = range(6)
"""The columns of a plan: where a patch comes from, and where it goes."""


@dataclass(frozen=True, eq=False)
class Recipe:
    """What one identity is made from."""

    lead: int
    """The strip whose traits it takes after."""
    kin: Integers
    """The strips that give its patches."""
    gains: Plane
    """What each strip's contrast is multiplied by."""
    guide: Plane
    """Large structure to follow, at half resolution."""
    guided: float
    """How far to follow it, from 0 to 1."""
    photographed: bool
    """Whether the patches came through a camera, and so should keep their direction."""


def choose(index: Index, eyes: Integers, recipe: Recipe, rng: np.random.Generator) -> Integers:
    """A plan of patches, ring by ring from the pupil."""
    plan = np.zeros((PATCHES, 6), np.int64)
    plan[:, TOP] = np.repeat(TOPS, PER_RING)
    starts = rng.integers(COLUMNS, size=(len(TOPS), 1))
    plan[:, LEFT] = (starts + np.arange(PER_RING) * COLUMNS // PER_RING).ravel() % COLUMNS

    strips = rng.choice(recipe.kin, (PATCHES, TRIES))
    rows = plan[:, TOP, None] + rng.integers(-ROW_SLACK, ROW_SLACK + 1, strips.shape)
    tries = np.stack([strips, rows.clip(0, ROWS - HIGH), rng.integers(2, size=strips.shape)])
    quotas = np.full(len(eyes), np.ceil(MOST_SHARE * PATCHES / len(np.unique(eyes[recipe.kin]))))

    safest = np.argsort(index.risks[recipe.lead, TOPS, :], axis=1, kind="stable")
    samples = safest[np.arange(PATCHES) // PER_RING, rng.integers(COLUMNS // 3, size=PATCHES)]
    traits = index.traits[recipe.lead, :, plan[:, TOP], samples].astype(np.float32)
    traits = (traits + index.characters[recipe.lead][:, plan[:, TOP]].T) / 2
    turns = np.sin(np.arange(2 * COLUMNS) * (2 * np.pi / COLUMNS)) ** 2
    turns = (TURN_COST * recipe.photographed * (1 - recipe.guided / 2) * turns).astype(np.float32)

    canvas = np.stack([recipe.guide, np.full_like(recipe.guide, GUIDE_WEIGHT * recipe.guided)])
    bank = index.halves, index.risks, index.traits, eyes, recipe.gains
    _search(*bank, tries, quotas, traits, turns, canvas, plan)
    return plan


@kernel
def _search(
    halves: Plane,
    risks: Plane,
    traits: NDArray[np.int8],
    eyes: Integers,
    gains: Plane,
    tries: Integers,
    quotas: NDArray[np.float64],
    wanted: Plane,
    turns: Plane,
    canvas: Plane,
    plan: Integers,
) -> None:
    """Fill in where each patch comes from. `canvas` holds the values so far, and their weights."""
    cost = np.empty(COLUMNS, np.float32)
    around = np.empty((2, 2, HIGH, WIDE), np.float32)  # as it is, and mirrored
    for patch in range(PATCHES):
        top, left = plan[patch, TOP], plan[patch, LEFT]
        for layer in range(2):
            for y in range(HIGH):
                for x in range(WIDE):
                    value = canvas[layer, top + y, (left + x) % COLUMNS]
                    around[0, layer, y, x] = around[1, layer, y, WIDE - 1 - x] = value
        least = np.inf
        for i in range(tries.shape[2]):
            strip, row, mirrored = tries[0, patch, i], tries[1, patch, i], tries[2, patch, i]
            _mismatch(halves[strip, row:], gains[strip], around[mirrored], cost)
            _keep_apart(plan, patch, eyes, strip, mirrored, cost)
            for trait in range(TRAITS):
                aim = wanted[patch, trait] - np.float32(np.log(gains[strip]) / TRAIT_UNIT)
                for x in range(COLUMNS):
                    gap = np.float32(traits[strip, trait, row, x]) - aim
                    cost[x] += np.float32(TRAIT_COST * TRAIT_UNIT**2) * gap * gap
            turned = turns[(left + WIDE if mirrored else COLUMNS - left) % COLUMNS :]
            spent = np.float32(FORBIDDEN if quotas[eyes[strip]] <= 0 else 0)
            for x in range(COLUMNS):
                total = cost[x] + turned[x] + risks[strip, row, x] + spent
                if total < least:
                    least = total
                    plan[patch, STRIP], plan[patch, ROW] = strip, row
                    plan[patch, COLUMN], plan[patch, MIRRORED] = x, mirrored
        strip, row, start = plan[patch, STRIP], plan[patch, ROW], plan[patch, COLUMN]
        quotas[eyes[strip]] -= 1
        for y in range(HIGH):
            for x in range(WIDE):
                column = start + (WIDE - 1 - x if plan[patch, MIRRORED] else x)
                canvas[0, top + y, (left + x) % COLUMNS] = (
                    gains[strip] * halves[strip, row + y, column]
                )
                canvas[1, top + y, (left + x) % COLUMNS] = 1


@kernel
def _mismatch(rows: Plane, gain: np.float32, around: Plane, cost: Plane) -> None:
    """At each column, the weighted squared difference over the sum of both sides' energies.

    A plain squared difference would prefer flat patches, and the texture would fade. Four pixels
    are taken at a time, so that the sums are stored a quarter as often.
    """
    products = np.zeros(COLUMNS, np.float32)
    energies = np.zeros(COLUMNS, np.float32)
    own = np.float32(1e-9)
    for y in range(HIGH):
        for x in range(0, WIDE, 4):
            values, weights, line = around[0, y, x:], around[1, y, x:], rows[y, x:]
            t0, t1, t2, t3 = values[0], values[1], values[2], values[3]
            w0, w1, w2, w3 = weights[0], weights[1], weights[2], weights[3]
            if w0 + w1 + w2 + w3 == 0:
                continue
            own += w0 * t0 * t0 + w1 * t1 * t1 + w2 * t2 * t2 + w3 * t3 * t3
            for c in range(COLUMNS):
                b0, b1, b2, b3 = line[c], line[c + 1], line[c + 2], line[c + 3]
                products[c] += w0 * b0 * t0 + w1 * b1 * t1 + w2 * b2 * t2 + w3 * b3 * t3
                energies[c] += w0 * b0 * b0 + w1 * b1 * b1 + w2 * b2 * b2 + w3 * b3 * b3
    for c in range(COLUMNS):
        cost[c] = np.float32(1) - (gain + gain) * products[c] / (own + gain * gain * energies[c])


@kernel
def _keep_apart(
    plan: Integers, patch: int, eyes: Integers, strip: int, mirrored: int, cost: Plane
) -> None:
    """Add the cost of taking one place in an eye twice, and of continuing a copied run."""
    for other in range(patch):
        if eyes[plan[other, STRIP]] != eyes[strip]:
            continue
        if plan[other, TOP] == plan[patch, TOP]:
            for near in range(-WIDE // 2, WIDE // 2 + 1):
                cost[(plan[other, COLUMN] + near) % COLUMNS] += REUSE_COST
        apart = (plan[patch, LEFT] - plan[other, LEFT] + COLUMNS // 2) % COLUMNS - COLUMNS // 2
        if plan[other, MIRRORED] == mirrored and abs(apart) <= SECTOR:
            continued = plan[other, COLUMN] + (-apart if mirrored else apart)
            for near in range(-SAME_TURN, SAME_TURN + 1):
                cost[(continued + near) % COLUMNS] += FORBIDDEN
