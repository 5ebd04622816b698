"""Comparing a texture with every source eye: whole and by sectors, at every angle, mirrored too."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from collarette.core.compiled import kernel
from collarette.core.eye import CLEAR, Strip
from collarette.core.matching.popcounts import popcount
from collarette.core.settings import Json
from collarette.core.synthesis.lighting import flatten
from collarette.core.synthesis.privacy import phases
from collarette.core.synthesis.privacy.phases import ANGLES, WAVELENGTHS, WORDS
from collarette.core.synthesis.texture import Texture

SECTOR = 4
"""Words in a sector of 45 degrees. A sector starts at every word."""
STEP = ANGLES // WORDS
BANDS = len(WAVELENGTHS)
FALSE_ALARM_RATE = 1e-6
"""The chance that a texture matches one unrelated strip, whole or in any sector.

It adds up over the strips: 1 draw in 50 is redrawn for 20,000. Higher would catch fainter copies.
"""
INDEPENDENCE = np.array([0.43, 0.7])
"""Degrees of freedom for each bit compared, in each band, as measured between different eyes."""
SECTOR_FREEDOM = 140
"""Degrees of freedom to which a sector's distance is normalized."""
WHOLE_FREEDOM = 800
"""Degrees of freedom to which a whole iris's distance is normalized."""


def _threshold(comparisons: int, freedom: int) -> float:
    """The distance that unrelated codes pass, in any of so many tries, at half of the rate."""
    return 0.5 + NormalDist().inv_cdf(FALSE_ALARM_RATE / 2 / comparisons) * 0.5 / freedom**0.5


WHOLE_THRESHOLD = _threshold(BANDS * 2 * ANGLES, WHOLE_FREEDOM)
SECTOR_THRESHOLD = _threshold(BANDS * 2 * ANGLES * WORDS, SECTOR_FREEDOM)


@dataclass(frozen=True, eq=False)
class Watchlist:
    """The codes of source strips, and which of their bits count: each strips x bands x words."""

    bits: NDArray[np.uint64]
    valid: NDArray[np.uint64]


@dataclass(frozen=True)
class Closest:
    """The least normalized Hamming distances to any source eye, and whether either is a match."""

    whole: float
    sector: float
    matches: bool


def watch(strips: Iterable[Strip]) -> Watchlist:
    """Encode the strips that no synthetic iris may match. Each takes 1 kB."""
    codes = []
    for strip in strips:
        response = phases.responses(flatten(strip.pixels, strip.mask))
        valid = phases.reliable(response, strip.mask == CLEAR)
        codes.append(np.stack([phases.words(bits)[:, ::STEP] for bits in (response > 0, valid)]))
    table = np.array(codes, np.uint64).reshape(-1, 2, BANDS, WORDS)
    return Watchlist(table[:, 0].copy(), table[:, 1].copy())


def closest(watchlist: Watchlist, texture: Texture) -> Closest:
    """How near a texture comes to the watched eyes."""
    views = (texture.values, np.ascontiguousarray(texture.values[:, ::-1]))
    probe = np.stack([phases.words(phases.responses(view) > 0) for view in views], axis=1)
    scores = np.zeros((2, BANDS))
    _best_agreement(watchlist.bits, watchlist.valid, np.tile(probe, 2), *scores)
    deviations = (scores * np.sqrt(INDEPENDENCE)).max(axis=1)
    whole, sector = 0.5 - 0.5 * deviations / np.sqrt([WHOLE_FREEDOM, SECTOR_FREEDOM])
    matches = whole < WHOLE_THRESHOLD or sector < SECTOR_THRESHOLD
    return Closest(max(float(whole), 0.0), max(float(sector), 0.0), bool(matches))


def describe(watchlist: Watchlist) -> Json:
    """What a job's result says of the check."""
    return {
        "strips": len(watchlist.bits),
        "whole_threshold": round(WHOLE_THRESHOLD, 4),
        "sector_threshold": round(SECTOR_THRESHOLD, 4),
        "sector_degrees": 360 * SECTOR // WORDS,
        "false_alarm_rate_per_strip": FALSE_ALARM_RATE,
    }


@kernel
def _best_agreement(
    bits: NDArray[np.uint64],
    valid: NDArray[np.uint64],
    probe: NDArray[np.uint64],
    whole: NDArray[np.float64],
    sector: NDArray[np.float64],
) -> None:
    """Raise each band's `whole` and `sector` to the most (agreeing - differing) / sqrt(bits)."""
    differing = np.zeros((WORDS + SECTOR, 2 * ANGLES), np.int16)  # running sums over the words
    compared = np.zeros(WORDS + SECTOR, np.int64)
    for strip in range(len(bits)):
        for band in range(BANDS):
            for word in range(WORDS):
                code, mask = bits[strip, band, word], valid[strip, band, word]
                compared[word + 1] = compared[word] + np.int64(popcount(mask))
                for view in range(2):
                    turned = probe[band, view, word * STEP :]
                    before = differing[word, view * ANGLES :]
                    after = differing[word + 1, view * ANGLES :]
                    for angle in range(ANGLES):
                        ones = popcount((turned[angle] ^ code) & mask)
                        after[angle] = before[angle] + np.int16(ones)
            for word in range(1, SECTOR):  # on round, for the sectors that span three o'clock
                compared[WORDS + word] = compared[WORDS] + compared[word]
                for i in range(2 * ANGLES):
                    differing[WORDS + word, i] = differing[WORDS, i] + differing[word, i]
            for run in range(WORDS + 1):  # each sector, and last the whole iris
                first, last = (run, run + SECTOR) if run < WORDS else (0, WORDS)
                count = compared[last] - compared[first]
                least = np.int16(count)
                for angle in range(2 * ANGLES):
                    least = min(least, np.int16(differing[last, angle] - differing[first, angle]))
                best = sector if run < WORDS else whole
                best[band] = max(best[band], (count - 2 * least) / np.sqrt(max(count, 1)))
