"""The default synthesis: small patches of eyes that are alike, each kept near its own radius."""

import numpy as np
from numpy.typing import NDArray

from collarette.core import periodic
from collarette.core.eye import Plane
from collarette.core.planes import resized
from collarette.core.synthesis import anatomy
from collarette.core.synthesis.bank import EDGE_ROWS, Bank
from collarette.core.synthesis.mrf import disguise, patches, seams
from collarette.core.synthesis.mrf.index import TRAIT_UNIT, Index, halve

KIN = 16
"""Eyes that give patches to one identity. Fewer keeps its character, and takes more of each."""
MOST_GAIN = 1.3
"""The most by which a strip's contrast is raised or lowered towards the lead's."""
BLEND = 0.15
"""The share of another eye in the lead's radial profile. More makes all identities alike."""
FEW, MANY = 2, 12
"""Source eyes up to which all the large structure is drawn, and from which none is."""
LEAST_WARP = 0.4
"""The strength of the warp with many eyes. It is 1 with few."""
GRAIN, LARGE = 1.0, 4.0
"""Sigmas, in pixels, of the blurs that part grain from relief, and relief from large structure."""
SHARPENING, EDGE = 0.6, 1.2
"""The amount and sigma of an unsharp mask that undoes unwrapping and warping. More rings."""
SHADE, SHADE_GRID = 0.04, (2, 8)
"""The sigma of broad changes of pigment, and the rows and columns that vary independently."""
CALMEST = 0.6
"""The least share of the source's relief that is kept when the drawn eye is a smooth one."""


def synthesize(bank: Bank, index: Index, photographed: bool, rng: np.random.Generator) -> Plane:
    """A new strip of relative brightness, which takes after one source eye, its lead."""
    eyes = bank.eyes.max() + 1
    lead = int(rng.choice(np.flatnonzero(bank.eyes == rng.integers(eyes))))
    gaps = TRAIT_UNIT * (index.characters[lead] - index.characters)
    log_gains = gaps.mean(axis=(1, 2)).clip(-np.log(MOST_GAIN), np.log(MOST_GAIN))
    kin = _nearest(((gaps - log_gains[:, None, None]) ** 2).mean(axis=(1, 2)), bank.eyes)
    gains = np.exp(log_gains, dtype=np.float32)

    guided = float(np.interp(eyes, (FEW, MANY), (1, 0)))
    guide = _guide(rng, bank.details.shape[1:]) if guided else np.zeros_like(bank.details[lead])
    recipe = patches.Recipe(lead, kin, gains, halve(guide), guided, photographed)
    detail = seams.join(bank.details, gains, patches.choose(index, bank.eyes, recipe, rng))
    if guided:
        detail += guided * _towards(guide, detail)

    profile = (1 - BLEND) * bank.profiles[lead] + BLEND * bank.profiles[rng.choice(kin)]
    values = disguise.warp(profile[:, None] * (1 + detail), max(guided, LEAST_WARP), rng)
    values = _restore(values, photographed, rng)
    return disguise.push_away(values, bank.details[lead], bank.clear[lead]) if guided else values


def _restore(values: Plane, photographed: bool, rng: np.random.Generator) -> Plane:
    """Put back the edges that resampling softens, and the broad shades that went with the light."""
    if photographed:
        values = values + SHARPENING * (values - periodic.blur(values, EDGE, EDGE))
    shades = periodic.enlarge(rng.standard_normal(SHADE_GRID, np.float32), values.shape)
    return values * (1 + SHADE * shades)


def _nearest(unlikeness: Plane, eyes: NDArray[np.int64]) -> NDArray[np.int64]:
    """The KIN most alike strips, with a second of any eye only when there are too few eyes."""
    order = np.argsort(unlikeness, kind="stable")
    repeated = np.ones(len(order), bool)
    repeated[np.unique(eyes[order], return_index=True)[1]] = False
    return order[np.argsort(repeated, kind="stable")][:KIN]


def _guide(rng: np.random.Generator, shape: tuple[int, ...]) -> Plane:
    """The detail of a drawn eye, without its ruff or its finest fibres."""
    drawn = resized(anatomy.draw(rng).values, shape)
    detail = drawn / drawn.mean(axis=1, keepdims=True) - 1
    detail[:EDGE_ROWS] = 0
    return periodic.blur(detail, GRAIN, GRAIN)


def _towards(guide: Plane, detail: Plane) -> Plane:
    """The change that gives a detail the guide's large structure, and as much relief as it has.

    One eye cannot show how eyes differ, so a rich guide lends its crypts and a smooth one calms
    the source's. The grain stays the source's.
    """
    large, drawn_large = (periodic.blur(field, LARGE, LARGE) for field in (detail, guide))
    relief, drawn_relief = periodic.blur(detail, GRAIN, GRAIN) - large, guide - drawn_large
    ratio = float(relief[2 * EDGE_ROWS :].std() / drawn_relief[2 * EDGE_ROWS :].std())
    lent = max(1 - ratio**2, 0) ** 0.5
    kept = max(CALMEST, max(ratio, 1) ** -0.5)
    return drawn_large - large + lent * drawn_relief + (kept - 1) * relief
