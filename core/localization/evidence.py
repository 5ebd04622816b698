"""How much two boundaries look like an eye.

Each sign of an eye is scored from 0 to 1, and the confidence is their product, so that one sign
wholly missing is enough for a refusal. Every sign is a ratio, free of scale and exposure.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from collarette.core.eye import Contour, Grey
from collarette.core.localization.contours import ANGLES, RAYS, rings
from collarette.core.localization.pyramid import Pyramid, inside
from collarette.core.planes import quantiles, remap

_BELOW_LID = np.sin(ANGLES) > -0.4
SIDES = _BELOW_LID & (np.sin(ANGLES) < 0.72)
"""The rays on which lids seldom cover the limbus."""
_ARCS = np.array([np.flatnonzero(SIDES & (side * np.cos(ANGLES) > 0)) for side in (1, -1)])
_LEVEL = _ARCS[np.abs(np.sin(ANGLES[_ARCS]) - 0.1) < 0.3].reshape(2, -1)
_UNDER = np.sin(ANGLES) > 0.9
_SKIN = 0.56  # blue over red, in the middle of the range of skin
_GLARE = 240  # grey; a ray that is brighter within the iris crosses a reflection, as from glasses
_LIT_IRIS = 70  # grey; higher answers darker eyes, and more dark textures
_SHARES = np.where(np.sin(ANGLES) > -0.6, 1, 0.4)
_SHARES /= _SHARES.sum()

# Each sign: the value that scores 0, the value that scores 1, and what to say when it is weakest.
# A range that is wider lets poorer eyes through, and more that is not an eye.
_SIGNS = {
    "contrast": (0.05, 0.3, "nothing is as much darker than its surroundings as a pupil is"),
    "closure": (0.4, 0.8, "no dark patch has an edge all round it, as a pupil has"),
    "sharpness": (0.25, 0.6, "no dark patch has as crisp an edge as a pupil"),
    "steepness": (0, 0.36, "no dark patch has as crisp an edge as a pupil"),
    "regularity": (1.4, 0.45, "no dark patch has as even an edge as a pupil"),
    "flatness": (0.35, 0.1, "no dark patch is as evenly dark as a pupil"),
    "evenness": (0.42, 0.17, "no dark patch has an even ring round it, as an iris is"),
    "limbus": (0.05, 0.65, "no dark patch has a limbus round it"),
    "crest": (-0.4, 0.3, "no dark patch has a limbus round it"),
    "fill": (0.7, 0.33, "no dark patch is as evenly dark as a pupil"),
    "offset": (0.25, 0.12, "no dark patch lies in the middle of a ring, as a pupil does"),
    "dilation": (0.1, 0.19, "no dark patch fills as much of its ring as a pupil does"),
    "width": (0.03, 0.17, "no dark patch has as wide a ring round it as an iris"),
    "radius": (24, 40, "whatever looks like an iris is too small; its radius must be 40 pixels"),
    "bulk": (6, 12, "whatever looks like a pupil is small enough to be chance"),
    "framing": (0.1, 0.7, "whatever looks like an iris lies mostly outside the frame"),
    # In colour only:
    "whiteness": (0.03, 0.2, "no dark disc has the white of an eye beside it"),
    "brightness": (0.25, 0.5, "no dark disc has the white of an eye beside it"),
    "skin": (0.45, 0.3, "no dark disc has a lid below it"),
    "smoothness": (0.8, 0.4, "no dark disc has a lid below it"),
    "life": (0.005, 0.02, "whatever looks like an eye is a flat drawing"),
    "darkness": (0.85, 0.55, "no disc is as much darker than the skin below it as an iris"),
    "rim": (0.36, 0.66, "no dark disc has as crisp an edge as an iris"),
}


@dataclass(frozen=True)
class Reading:
    """A guess at the two boundaries, its confidence, and the weakest part of its case."""

    pupil: Contour
    iris: Contour
    confidence: float
    doubt: str
    pupil_guessed: bool = False


def by_pupil(pyramid: Pyramid, pupil: Contour, iris: Contour) -> Reading:
    """Weigh an eye whose pupil shows: a flat dark disc, in an even ring, in a brighter field."""
    gap = max(0.12, 2 / pupil.r)
    inner = rings(pupil, np.array([0.3, 0.5, 0.7, 1 - gap, 1 + gap]))
    outer = rings(iris, np.array([0.79, 0.93, 1.07, 1.21]))
    between = inner[:, -1:] + (outer[:, 1:2] - inner[:, -1:]) * np.array([0.2, 0.4, 0.6, 0.8])
    greys = pyramid.sample(np.hstack([inner, between, outer]), iris.r / 60).astype(np.float32)
    brink = pyramid.sample(rings(pupil, np.array([0.93, 1.07])), pupil.r / 30).astype(np.float32)

    darks = np.sort(greys[:, :3], axis=0)[RAYS // 4]  # a low quantile sees past reflections
    (body,) = quantiles(greys[SIDES, 5:9], 0.5)
    depth = max(body - darks.min(), 1)
    glaring = greys[:, 3:11].max(axis=1) > max(body + 0.5 * depth, _GLARE)
    usable = ~glaring if glaring.mean() < 0.3 else np.ones(RAYS, bool)
    capped = np.minimum(greys[:, 3:5], body + 0.3 * depth)
    steps = (capped[:, 1] - capped[:, 0]) / depth
    low, typical, high = quantiles(steps[_BELOW_LID & usable], 0.2, 0.5, 0.8)
    dim, bright = quantiles(greys[_BELOW_LID & usable, 4:7], 0.15, 0.85)

    arcs = greys[_ARCS]
    framed = inside(outer[_ARCS, 2], pyramid.levels[0].shape)
    seen = framed & usable[_ARCS]
    (sclera,) = quantiles(arcs[..., 11:], 0.4)
    rises = np.diff(arcs[..., 9:])
    grain = np.abs(np.diff(greys[SIDES & usable, 6:9])).mean() + 0.02 * depth + 0.5
    before, across, after = np.maximum(rises[seen].sum(axis=0), 0)
    return _weigh(
        pupil,
        iris,
        contrast=depth / (max(body - pyramid.black, 0) + 8),
        closure=np.clip(steps / 0.4, 0, 1) @ _SHARES,
        sharpness=typical,
        steepness=quantiles(np.diff(brink[_BELOW_LID]), 0.5)[0] / depth,
        regularity=(high - low) / max(typical, 0.01),
        flatness=(darks[2] - darks.min()) / depth,
        evenness=_unevenness(body - depth, dim, body, bright, sclera),
        limbus=np.clip(rises[seen, 1] / grain, -1, 1).sum() / (seen.sum() + 1),
        crest=1 - (before + after) / (across + 1),
        fill=(quantiles(greys[:, :4], 0.5)[0] - darks.min()) / depth,
        offset=abs(pupil.centre - iris.centre) / iris.r,
        dilation=pupil.r / iris.r,
        width=room(pupil, iris),
        radius=iris.r,
        bulk=pupil.r,
        framing=framed.mean(),
    )


def _unevenness(*greys: float) -> float:
    """The ring's spread against its contrast, from the greys of pupil, ring (three) and sclera.

    In an underexposed image the lid's shadow is nearly as dark as the pupil, so greys are lifted.
    """
    lift = min(max(greys[2] / _LIT_IRIS, 0.45), 1)
    pupil, dim, body, bright, sclera = (max(grey, 0) ** lift for grey in greys)
    return (bright - dim) / 2 / max(body - pupil + 0.6 * max(sclera - body, 0), 0.1)


def room(pupil: Contour, iris: Contour) -> float:
    """The ring's width where it is narrowest, in iris radii."""
    return 1 - (abs(pupil.centre - iris.centre) + pupil.r) / iris.r


def by_colour(pixels: Grey, pupil: Contour, iris: Contour) -> Reading:
    """Weigh an eye in visible light, where a dark iris hides its pupil.

    It is a dark disc with white on either side, and with skin, which is redder, below.
    """
    points = rings(iris, np.array([0.6, 0.75, 0.9, 1.1, 1.2, 1.3, 1.45, 1.6, 4]))
    red, _, blue = cv2.split(remap(pixels, points).astype(np.float32) + 4)
    paleness = blue / red
    (skin,) = quantiles(paleness[_UNDER, 5:8], 0.5)
    shaded, lit, shiny = quantiles(red[_UNDER, 5:8], 0.15, 0.5, 0.85)
    whites = [quantiles(paleness[side, 3:6], 0.7)[0] for side in _LEVEL]
    (sclera,) = quantiles(red[_LEVEL, 3:6], 0.6)
    dim, body, bright = quantiles(red[_BELOW_LID, :3], 0.15, 0.4, 0.65)
    depth = max(sclera - body, 1)
    steps = (red[_ARCS, 3] - red[_ARCS, 2]) / depth
    reading = _weigh(
        pupil,
        iris,
        contrast=depth / (sclera + 8),
        whiteness=(min(whites) + max(whites)) / 2 / skin - 1,
        brightness=sclera / max(lit, *quantiles(red[_BELOW_LID, 8], 0.5)),
        smoothness=(shiny - shaded) / lit,
        skin=abs(skin - _SKIN),
        life=(shiny - shaded) / lit,
        darkness=body / lit,
        rim=quantiles(steps, 0.35)[0],
        evenness=(bright - dim) / 2 / depth,
        radius=1.4 * iris.r,  # colour is evidence enough at a smaller size
        framing=inside(points[_ARCS, 3], pixels.shape).mean(),
    )
    return replace(reading, pupil_guessed=True)


def _weigh(pupil: Contour, iris: Contour, **signs: float) -> Reading:
    confidence, weakest, doubt = 1.0, 2.0, ""
    for name, value in signs.items():
        none, full, reason = _SIGNS[name]
        score = min(max((float(value) - none) / (full - none), 0.0), 1.0)
        confidence *= score
        if score < weakest:
            weakest, doubt = score, reason
    return Reading(pupil, iris, confidence, doubt)
