"""Tells the texture of an iris from smoothed noise, with no reference to compare with.

Co-occurrence features cannot: noise can be given any second-order statistics. But smoothed noise
is Gaussian, the same at every radius, and of one scale, and an iris is none of those.
"""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from collarette.core.eye import CLEAR, Floats, Strip
from collarette.core.settings import Json

SIGNS = {"heavy_tails": 1.0, "dark_crypts": 0.5, "pupillary_zone": 0.25, "many_scales": 0.4}
"""Each sign's weight in the score, about in inverse proportion to its spread among images."""
THRESHOLD = 0.18
"""The score that lies between noise and irises. Higher catches more, and fails more poor sets."""
LEAST_IMAGES = 5
"""One image's score is too uncertain to judge by."""

_EDGES = ("nearest", "wrap")
_SCALES = (1, 2, 4, 8, 16)  # sigmas, in cells of the strip
_ROWS = slice(5, 57)  # clear of the ruff and the limbus, which noise in a drawn eye has too
_UPPER_LID = slice(300, 468)  # columns where unmasked lashes would lend noise their structure
_INNER, _OUTER = slice(0, 26), slice(36, None)
_LEAST_CELLS = 800  # in each of the two zones
_MARGIN = 1.645 * 1.253  # a one-sided 95% bound on a median, in standard errors of a mean
_NORMAL_TAILS = 3.45  # a Gaussian's range from the 1st to the 99th percentile, in quartile ranges
_ONE_SCALE = 0.85  # the least that the spectrum of noise bends; an iris's octaves are about equal
_MOST_SCALES = 0.5  # past this it is grain and lighting that straighten the spectrum


def signs(strip: Strip) -> NDArray[np.float64]:
    """The values of SIGNS, each near or under 0 for noise. NaN if too little iris is clear."""
    clear = strip.mask == CLEAR
    usable = np.zeros_like(clear)
    usable[_ROWS] = ndimage.minimum_filter(clear, (5, 9), mode=_EDGES)[_ROWS]
    usable[:, _UPPER_LID] = False
    if min(usable[_INNER].sum(), usable[_OUTER].sum()) < _LEAST_CELLS:
        return np.full(len(SIGNS), np.nan)
    weight, grey = clear.astype(np.float32), strip.pixels.astype(np.float32)
    profile = (grey * weight).sum(axis=1) / np.maximum(weight.sum(axis=1), 1)
    contrast = (grey / np.maximum(profile, 1)[:, None] - 1) * weight
    blurred = [
        ndimage.gaussian_filter(contrast, sigma, mode=_EDGES)
        / (ndimage.gaussian_filter(weight, sigma, mode=_EDGES) + 1e-6)
        for sigma in _SCALES
    ]
    bands = [band[usable] for band in np.diff(blurred, axis=0)]
    least, first, third, most = np.percentile(bands[1], [1, 25, 75, 99])
    if first == third:
        return np.zeros(len(SIGNS))
    detail = (blurred[0] - blurred[3]) / np.maximum(1 + blurred[3], 0.1)
    low, median, high = np.percentile(detail[usable], [3, 50, 97])
    fine, _, coarse = np.diff([_strength(band) for band in bands])  # slopes, an octave apart
    return np.array(
        [
            np.log((most - least) / (third - first) / _NORMAL_TAILS),
            (2 * median - high - low) / (high - low),
            _strength(detail[_INNER][usable[_INNER]]) - _strength(detail[_OUTER][usable[_OUTER]]),
            min(_ONE_SCALE - (abs(fine) - 2 * coarse), _MOST_SCALES),
        ]
    )


def assess(values: NDArray[np.float32]) -> Json:
    """The median signs of some images, their score, and whether that is an iris's.

    With 95% confidence, more images would not raise the score by more than `margin`.
    """
    measured = values[np.isfinite(values).all(axis=1)].astype(np.float64)
    result = {"images": len(measured), "threshold": THRESHOLD, "signs": {}, "reason": None}
    if len(measured) < LEAST_IMAGES:
        reason = f"It needs {LEAST_IMAGES} images with a clear view of the iris."
        return result | dict.fromkeys(("score", "margin", "iris_like")) | {"reason": reason}
    medians, weights = np.median(measured, axis=0), np.array(list(SIGNS.values()))
    score, scores = float(medians @ weights), measured @ weights
    # scipy.stats has this scaled median deviation, but is slow to load.
    spread = np.median(np.abs(scores - np.median(scores))) / NormalDist().inv_cdf(0.75)
    return result | {
        "signs": dict(zip(SIGNS, medians.tolist(), strict=True)),
        "score": score,
        "margin": float(_MARGIN * spread / np.sqrt(len(measured))),
        "iris_like": score > THRESHOLD,
    }


def _strength(band: Floats) -> float:
    return float(np.log(np.median(np.abs(band)) + 1e-6))
