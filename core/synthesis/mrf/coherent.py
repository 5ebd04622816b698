"""The default synthesis: small patches of eyes that are alike, each kept near its own radius."""

import cv2
import numpy as np
from numpy.typing import NDArray

from collarette.core.eye import STRIP_COLUMNS, STRIP_ROWS
from collarette.core.synthesis import anatomy, periodic
from collarette.core.synthesis.mrf import patches, seams
from collarette.core.synthesis.mrf.bank import Bank
from collarette.core.synthesis.mrf.index import TRAIT_UNIT, Index, halve
from collarette.core.synthesis.periodic import Field

KIN = 16
"""Eyes that give patches to one identity. Fewer keeps a sharper character, and takes more of each."""
MOST_GAIN = 1.3
"""The most by which a strip's contrast is raised or lowered towards the lead's."""
FEW, MANY = 2, 12
"""Source eyes up to which all the large structure is drawn, and from which none is."""
LARGE = 4.0
"""Sigma, in pixels, of the blur that leaves the large structure."""


def synthesize(bank: Bank, index: Index, photographed: bool, rng: np.random.Generator) -> Field:
    """A new strip of relative brightness, which takes after one source eye, its lead."""
    eyes = bank.eyes.max() + 1
    lead = int(rng.choice(np.flatnonzero(bank.eyes == rng.integers(eyes))))
    gaps = TRAIT_UNIT * (index.characters[lead] - index.characters)
    log_gains = (
        gaps.mean(axis=(1, 2)).clip(-np.log(MOST_GAIN), np.log(MOST_GAIN)).astype(np.float32)
    )
    kin = _nearest(((gaps - log_gains[:, None, None]) ** 2).mean(axis=(1, 2)), bank.eyes)
    guided = float(np.interp(eyes, (FEW, MANY), (1, 0)))
    guide = _guide(bank, lead, rng) if guided else np.zeros_like(bank.details[lead])
    gains, upright = np.exp(log_gains), photographed * (1 - guided)
    recipe = patches.Recipe(lead, kin, gains, halve(guide), guided, upright)
    detail = seams.join(bank.details, gains, patches.choose(index, bank.eyes, recipe, rng))
    if guided:
        detail += guided * periodic.blur(guide - detail, LARGE, LARGE)
    profile = (bank.profiles[lead] + bank.profiles[kin].mean(axis=0)) / 2
    return profile[:, None] * (1 + detail)


def _nearest(unlikeness: Field, eyes: NDArray[np.int64]) -> NDArray[np.int64]:
    """The KIN most alike strips, with a second of any eye only when there are too few eyes."""
    order = np.argsort(unlikeness, kind="stable")
    repeated = np.ones(len(order), bool)
    repeated[np.unique(eyes[order], return_index=True)[1]] = False
    return order[np.argsort(repeated, kind="stable")][:KIN]


def _guide(bank: Bank, lead: int, rng: np.random.Generator) -> Field:
    size = STRIP_COLUMNS, STRIP_ROWS
    drawn = cv2.resize(anatomy.draw(rng).values, size, interpolation=cv2.INTER_AREA)
    guide = drawn / drawn.mean(axis=1, keepdims=True) - 1
    real = periodic.blur(bank.details[lead], LARGE, LARGE)[bank.clear[lead]]
    return guide * (real.std() / periodic.blur(guide, LARGE, LARGE).std())
