"""Where classes lie among the coefficients, and samples within a class (Cui section 3).

Each class's centre is worked out from its number alone, yet any two are at least T + M apart.
`Grid` does that with the cells of equation 2, and `SignCode` with an error-correcting code.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from collarette.core.eye import Floats

CODE_BITS = 24
"""The longest message of a sign code. Each further bit doubles the classes and the search."""
CODE_TRIES = 4
"""Random words tried for each bit of the message. More buy a little distance, slowly."""
LEAST_SIZE, SIZE_SPREAD = 0.8, 0.25
"""A coefficient's size in standard deviations: this floor, plus a half-normal of this spread.

A higher floor keeps classes further apart. Together they keep the training eyes' variance.
"""


@dataclass(frozen=True, eq=False)
class Grid:
    """The box between the bounds of each coefficient, cut into cells as in figure 6."""

    low: Floats
    high: Floats

    def capacity(self, spacing: float) -> int:
        """Equation 2, where `spacing` is T + M."""
        return math.prod(self._parts(spacing))

    def widest_spacing(self, classes: int) -> float:
        """The largest T + M at which so many classes fit."""
        fits, fails = 0.0, float((self.high - self.low).max())
        for _ in range(50):
            middle = (fits + fails) / 2
            fits, fails = (middle, fails) if self.capacity(middle) >= classes else (fits, middle)
        return fits

    def centre(self, cell: int, spacing: float, rng: np.random.Generator) -> Floats:
        """A random point of a cell, whose neighbours all begin `spacing` beyond its edge."""
        parts, places = self._parts(spacing), []
        for count in parts:
            cell, place = divmod(cell, count)
            places.append(place)
        counts = np.array(parts, float)
        play = (self.high - self.low - (counts - 1) * spacing) / counts
        return self.low + np.array(places, float) * (spacing + play) + play * rng.random(len(parts))

    def _parts(self, spacing: float) -> list[int]:
        return [max(1, math.ceil(width / spacing)) for width in (self.high - self.low).tolist()]


@dataclass(frozen=True, eq=False)
class SignCode:
    """Centres whose signs spell the words of a linear code, so that any two differ in many signs.

    Cells at the corners of the box have several times a real iris's contrast; these centres have
    just that contrast. The code of the first n `words` keeps its centres `spacings[n - 1]` apart.
    """

    words: NDArray[np.float32]
    spacings: Floats
    deviations: Floats
    limits: Floats

    def capacity(self, spacing: float) -> int:
        """How many classes the code keeps `spacing` apart."""
        return 1 << int(np.count_nonzero(self.spacings >= spacing))

    def widest_spacing(self, classes: int) -> float:
        """The largest T + M at which so many classes fit, or else as many as ever can."""
        return float(self.spacings[: (classes - 1).bit_length()][-1])

    def centre(self, cell: int, spacing: float, rng: np.random.Generator) -> Floats:
        """A random point with the signs of one of the first `capacity(spacing)` code words."""
        chosen = (cell >> np.arange(len(self.words))) & 1 == 1
        sizes = LEAST_SIZE + SIZE_SPREAD * np.abs(rng.standard_normal(len(self.deviations)))
        return self.words[chosen].prod(axis=0) * np.minimum(sizes * self.deviations, self.limits)


def search_code(deviations: Floats, limits: Floats, rng: np.random.Generator) -> SignCode:
    """Grow a code word by word, measuring the least distance over all its pairs exactly.

    `deviations` are the coefficients' standard deviations, and `limits` their greatest sizes.
    """
    weights = np.square(LEAST_SIZE * deviations).astype(np.float32)
    # Every word so far is the product of a row of each half, so one matrix product weighs them all.
    halves = [np.ones((1, len(weights)), np.float32)] * 2
    words: list[NDArray[np.float32]] = []
    spacings, spacing = [], math.inf
    for _ in range(2 * CODE_BITS):
        if len(words) == CODE_BITS:
            break
        tries = rng.choice(np.array([-1, 1], np.float32), (CODE_TRIES, len(weights)))
        likeness = [float((halves[0] * (word * weights) @ halves[1].T).max()) for word in tries]
        squared = 2 * (0.9999 * float(weights.sum()) - min(likeness))  # short by more than rounding
        if squared <= 0:  # the code had all of these words already
            continue
        word = tries[np.argmin(likeness)]
        halves = [halves[1], np.concatenate([halves[0], halves[0] * word])]
        spacing = min(spacing, math.sqrt(squared))
        words.append(word)
        spacings.append(spacing)
    return SignCode(np.array(words), np.array(spacings), deviations, limits)


def shuffle(number: int, capacity: int, rng: np.random.Generator) -> int:
    """Where a permutation of `range(capacity)`, which `rng` chooses, puts a number."""
    length = capacity.bit_length() // 8 + 8
    offset, stride = (int.from_bytes(rng.bytes(length)) for _ in range(2))
    while math.gcd(stride, capacity) != 1:
        stride += 1
    return (offset + stride * number) % capacity


def scatter(count: int, threshold: float, delta: float, rng: np.random.Generator) -> Floats:
    """A sample's offset from its centre (steps i to iii): each within delta, the whole within T."""
    offsets, room = [], threshold**2
    for share in rng.uniform(-1, 1, count).tolist():
        offsets.append(share * min(delta, math.sqrt(room)))
        room = max(0.0, room - offsets[-1] ** 2)
    return np.array(offsets)
