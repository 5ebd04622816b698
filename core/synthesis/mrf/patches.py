"""Choosing patches: a causal neighbourhood search, a patch at a time, at half resolution."""

import numpy as np
from numpy.typing import NDArray

from collarette.core.compiled import kernel
from collarette.core.eye import STRIP_COLUMNS, STRIP_ROWS

HEIGHT, WIDTH = 28, 24
"""Of a patch, in pixels. Larger keeps more of a crypt whole, and copies a longer run of one eye."""
TOPS = (0, 18, 36)
"""The top row of each ring of patches."""
STEP = 16
"""Columns from one patch to the next. The rest of its width overlaps."""
PER_RING = STRIP_COLUMNS // STEP

TRIES = 16
"""Rows of examples that are searched, at every angle, for each patch. More joins better."""
ROW_SLACK = 2
"""How far from its own radius a patch may be taken, in half-resolution rows."""
GUIDE_WEIGHT = 0.5
"""Of a pixel of the guide, against one of a patch that is already placed."""
SAME_TURN = 8
"""Half-resolution columns within which two patches count as keeping their relative place."""
TOUCHING, SECTOR = 12, 40
"""Half-resolution columns within which no two patches, and no two of one eye, may do so."""
REUSE = 0.25
"""The cost of taking the same place in an eye again. Mismatch costs from 0 to 2."""
FORBIDDEN = 100.0

_HIGH, _WIDE, _ROWS, _COLUMNS = HEIGHT // 2, WIDTH // 2, STRIP_ROWS // 2, STRIP_COLUMNS // 2

STRIP, ROW, COLUMN, MIRRORED, TOP, LEFT = range(6)
"""The columns of a plan: where a patch comes from, and where it goes."""


def choose(
    halves: NDArray[np.float32],
    hidden: NDArray[np.uint8],
    eyes: NDArray[np.int64],
    kin: NDArray[np.int64],
    gains: NDArray[np.float32],
    guide: NDArray[np.float32],
    guided: float,
    rng: np.random.Generator,
) -> NDArray[np.int64]:
    """A plan of patches from the strips `kin`, in half-resolution pixels, ring by ring."""
    count = len(TOPS) * PER_RING
    plan = np.zeros((count, 6), np.int64)
    plan[:, TOP] = np.repeat(TOPS, PER_RING) // 2
    starts = rng.integers(_COLUMNS, size=(len(TOPS), 1))
    plan[:, LEFT] = (starts + np.arange(PER_RING) * (STEP // 2)).ravel() % _COLUMNS
    tries = np.empty((count, TRIES, 3), np.int64)
    tries[..., 0] = rng.permuted(np.tile(np.resize(kin, max(TRIES, len(kin))), (count, 1)), axis=1)[
        :, :TRIES
    ]
    rows = plan[:, TOP, None] + rng.integers(-ROW_SLACK, ROW_SLACK + 1, (count, TRIES))
    tries[..., 1] = rows.clip(0, _ROWS - _HIGH)
    tries[..., 2] = rng.integers(2, size=(count, TRIES))
    quota = -(-3 * count // (2 * len(np.unique(eyes[kin]))))
    weights = np.full(guide.shape, GUIDE_WEIGHT * guided, np.float32)
    _search(halves, hidden, eyes, gains, tries, quota, guide.copy(), weights, plan)
    return plan


@kernel
def _search(halves, hidden, eyes, gains, tries, quota, canvas, weights, plan):
    taken = np.zeros(len(eyes), np.int64)
    cost = np.empty(_COLUMNS, np.float32)
    wanted = np.empty((2, _HIGH, _WIDE), np.float32)
    trust = np.empty((2, _HIGH, _WIDE), np.float32)
    for patch in range(len(plan)):
        top, left = plan[patch, TOP], plan[patch, LEFT]
        for y in range(_HIGH):
            for x in range(_WIDE):
                column = (left + x) % _COLUMNS
                wanted[0, y, x] = wanted[1, y, _WIDE - 1 - x] = canvas[top + y, column]
                trust[0, y, x] = trust[1, y, _WIDE - 1 - x] = weights[top + y, column]
        least = np.inf
        for attempt in range(tries.shape[1]):
            strip, row, mirrored = (
                tries[patch, attempt, 0],
                tries[patch, attempt, 1],
                tries[patch, attempt, 2],
            )
            _mismatch(halves[strip, row:], gains[strip], wanted[mirrored], trust[mirrored], cost)
            _keep_apart(plan, patch, eyes, strip, mirrored, cost)
            spent = FORBIDDEN if taken[eyes[strip]] >= quota else 0.0
            for column in range(_COLUMNS):
                total = cost[column] + spent + 0.2 * hidden[strip, row, column]
                if total < least:
                    least = total
                    plan[patch, STRIP], plan[patch, ROW] = strip, row
                    plan[patch, COLUMN], plan[patch, MIRRORED] = column, mirrored
        strip, row, start = plan[patch, STRIP], plan[patch, ROW], plan[patch, COLUMN]
        taken[eyes[strip]] += 1
        for y in range(_HIGH):
            for x in range(_WIDE):
                across = _WIDE - 1 - x if plan[patch, MIRRORED] else x
                column = (left + x) % _COLUMNS
                canvas[top + y, column] = gains[strip] * halves[strip, row + y, start + across]
                weights[top + y, column] = 1


@kernel
def _mismatch(rows, gain, wanted, trust, cost):
    """At each column, the squared difference over the sum of both sides' energies.

    A plain squared difference would prefer flat patches, and the texture would fade.
    """
    products = np.zeros(_COLUMNS, np.float32)
    energies = np.zeros(_COLUMNS, np.float32)
    own = np.float32(1e-9)
    for y in range(_HIGH):
        for x in range(0, _WIDE, 4):
            w0, w1, w2, w3 = trust[y, x], trust[y, x + 1], trust[y, x + 2], trust[y, x + 3]
            if w0 + w1 + w2 + w3 == 0:
                continue
            t0, t1, t2, t3 = wanted[y, x], wanted[y, x + 1], wanted[y, x + 2], wanted[y, x + 3]
            own += w0 * t0 * t0 + w1 * t1 * t1 + w2 * t2 * t2 + w3 * t3 * t3
            line = rows[y, x:]
            for c in range(_COLUMNS):
                b0, b1, b2, b3 = w0 * line[c], w1 * line[c + 1], w2 * line[c + 2], w3 * line[c + 3]
                products[c] += b0 * t0 + b1 * t1 + b2 * t2 + b3 * t3
                energies[c] += b0 * line[c] + b1 * line[c + 1] + b2 * line[c + 2] + b3 * line[c + 3]
    for c in range(_COLUMNS):
        cost[c] = np.float32(1) - np.float32(2) * gain * products[c] / (
            own + gain * gain * energies[c]
        )


@kernel
def _keep_apart(plan, patch, eyes, strip, mirrored, cost):
    """Add the cost of continuing a copied run, or of taking one place twice."""
    for other in range(patch):
        same_eye = eyes[plan[other, STRIP]] == eyes[strip]
        if same_eye and plan[other, TOP] == plan[patch, TOP]:
            for near in range(-_WIDE // 2, _WIDE // 2 + 1):
                cost[(plan[other, COLUMN] + near) % _COLUMNS] += REUSE
        apart = (plan[patch, LEFT] - plan[other, LEFT] + _COLUMNS // 2) % _COLUMNS - _COLUMNS // 2
        if plan[other, MIRRORED] == mirrored and abs(apart) <= (SECTOR if same_eye else TOUCHING):
            continued = plan[other, COLUMN] + (-apart if mirrored else apart)
            for near in range(-SAME_TURN, SAME_TURN + 1):
                cost[(continued + near) % _COLUMNS] += FORBIDDEN
