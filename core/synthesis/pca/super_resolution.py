"""Example-based super-resolution (Cui section 3, after Huang et al. 2003).

Each patch of a coarse strip looks up a training patch, at its own radius, whose coarse values are
alike and whose detail continues the patches already laid. Only that patch's detail is taken.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from collarette.core.compiled import kernel
from collarette.core.strip_size import STRIP_COLUMNS, STRIP_ROWS
from collarette.core.synthesis.pca.basis import COARSE, SHRINK, Vectors, upsample

HEIGHT, WIDTH, OVERLAP = 24, 20, 4
"""A patch, and how much of it neighbours share, in cells. Larger keeps more crypts whole, but
copies more of one eye: this is 14 degrees by three eighths of the depth."""
BANDS = (STRIP_ROWS - OVERLAP) // (HEIGHT - OVERLAP)
STEP = WIDTH - OVERLAP
PLACES = STRIP_COLUMNS // STEP
CANDIDATES = 64
"""Patches tried at each place. More join better, but cost time and favour the same few."""
FEWEST_PATCHES = 400
"""Patches that a band chooses among. Where fewer are wholly clear, the clearest fill the number."""
KIN = 24
"""Training eyes of like texture that lend one identity its detail. Fewer give each identity more
character, and each of those eyes a larger share of it."""
GUIDANCE = 0.3
"""Weight of a patch's likeness to the coarse strip, against its fit to its neighbours."""
SAME_EYE = 100.0
"""The cost of touching a patch of the same eye: more than any misfit."""


@dataclass(frozen=True, eq=False)
class Library:
    """The detail of one strip of each training eye, in grey levels.

    `details` is what the eye's coarse strip, in `guides`, leaves out, less `profile`, the mean of
    that at each radius. Both repeat their first columns at the end. `clear` counts a patch's clear
    cells by eye, band and coarse column, and `styles` is each eye's log contrast by radius.
    """

    details: NDArray[np.int8]
    guides: Vectors
    profile: Vectors
    clear: NDArray[np.int16]
    styles: Vectors


def collect(strips: Vectors, clear: NDArray[np.bool_], coarse: Vectors) -> Library:
    """The library of strips with these clear cells and these coarse vectors."""
    details = strips.copy()
    for strip, vector in zip(details, coarse, strict=True):
        strip -= upsample(vector)
    profile = details.mean(axis=(0, 2))[:, None]
    details -= profile
    details *= clear

    zones = (len(strips), 8, -1)
    energy = np.square(details).reshape(zones).sum(axis=2)
    styles = np.log(energy / (clear.reshape(zones).sum(axis=2) + 1) + 1).astype(np.float32)

    patches = sliding_window_view(_repeat(clear, WIDTH - 1), (HEIGHT, WIDTH), axis=(1, 2))
    cells = patches[:, :: HEIGHT - OVERLAP, ::SHRINK].sum(axis=(3, 4))
    return Library(
        _repeat(np.clip(np.rint(details), -127, 127).astype(np.int8), WIDTH),
        _repeat(_waves(coarse), WIDTH // SHRINK),
        profile,
        cells.astype(np.int16),
        styles,
    )


def kin(library: Library, rng: np.random.Generator) -> NDArray[np.intp]:
    """The eyes whose texture is most like that of one chosen at random."""
    style = library.styles[rng.integers(len(library.styles))]
    return np.argsort(np.square(library.styles - style).sum(axis=1), kind="stable")[:KIN]


def detail(
    library: Library, coarse: Vectors, eyes: NDArray[np.intp], rng: np.random.Generator
) -> Vectors:
    """What to add to an upsampled coarse vector, from patches of `eyes` that `rng` proposes."""
    proposals = np.empty((BANDS, PLACES, CANDIDATES, 2), np.int64)
    for band in range(BANDS):
        clear = library.clear[eyes, band]
        enough = np.partition(clear, -FEWEST_PATCHES, axis=None)[-FEWEST_PATCHES]
        patches = np.argwhere(clear >= enough)
        patches[:, 0] = eyes[patches[:, 0]]
        proposals[band] = patches.take(rng.integers(len(patches), size=(PLACES, CANDIDATES)), 0)
    guide = _repeat(_waves(coarse), WIDTH // SHRINK)[0]
    chosen = _choose(library.details, library.guides, guide, proposals)
    return _join(library.details, chosen) + library.profile


def _waves(coarse: Vectors) -> Vectors:
    """The middle band: coarse strips without their radial profile."""
    strips = coarse.reshape(-1, *COARSE)
    return strips - strips.mean(axis=2, keepdims=True)


def _repeat(strips: np.ndarray, columns: int) -> np.ndarray:
    return np.concatenate([strips, strips[..., :columns]], axis=-1)


def _join(details: NDArray[np.int8], chosen: NDArray[np.int64]) -> Vectors:
    """Cross-fade the patches, with weights that keep the contrast of partly alike neighbours."""
    rise = (((np.arange(OVERLAP) + 0.5) / OVERLAP) ** 0.75).astype(np.float32)
    joined = np.zeros((STRIP_ROWS, STRIP_COLUMNS), np.float32)
    windows = sliding_window_view(details, (HEIGHT, WIDTH), axis=(1, 2))
    for band, (eyes, columns) in enumerate(chosen.transpose(0, 2, 1)):
        top = band * (HEIGHT - OVERLAP)
        patches = windows[eyes, top, columns * SHRINK].astype(np.float32)
        patches[..., :OVERLAP] *= rise
        patches[..., :OVERLAP] += np.roll(patches[..., STEP:], 1, axis=0) * rise[::-1]
        ring = patches[..., :STEP].transpose(1, 0, 2).reshape(HEIGHT, STRIP_COLUMNS)
        if band > 0:
            ring[:OVERLAP] *= rise[:, None]
        if band < BANDS - 1:
            ring[-OVERLAP:] *= rise[::-1, None]
        joined[top : top + HEIGHT] += ring
    return joined


@kernel
def _choose(
    details: NDArray[np.int8], guides: Vectors, guide: Vectors, proposals: NDArray[np.int64]
) -> NDArray[np.int64]:
    """The best proposal at each place, and never from the eye of a patch that it touches.

    Misfit is squared difference over summed energy, so that flat patches have no advantage.
    """
    chosen = np.empty((BANDS, PLACES, 2), np.int64)
    for band in range(BANDS):
        top = band * (HEIGHT - OVERLAP)
        for place in range(PLACES):
            least = np.inf
            for candidate in range(CANDIDATES):
                eye, column = proposals[band, place, candidate]
                cost = GUIDANCE * _unlikeness(guides, eye, column, guide, top, place * STEP)
                misfit, energy = 0, 1
                for other_band, other_place, rows, own, theirs, columns, laid in (
                    (band, place - 1, HEIGHT, 0, STEP, OVERLAP, place > 0),
                    (band - 1, place, OVERLAP, 0, 0, WIDTH, band > 0),
                    (band, 0, HEIGHT, STEP, 0, OVERLAP, place == PLACES - 1),
                ):
                    if not laid or cost >= least:
                        continue
                    other, start = chosen[other_band, other_place]
                    cost += SAME_EYE if other == eye else 0
                    for y in range(top, top + rows):
                        for x in range(columns):
                            new = int(details[eye, y, column * SHRINK + own + x])
                            old = int(details[other, y, start * SHRINK + theirs + x])
                            misfit += (new - old) * (new - old)
                            energy += new * new + old * old
                cost += misfit / energy
                if cost < least:
                    least = cost
                    chosen[band, place, 0], chosen[band, place, 1] = eye, column
    return chosen


@kernel
def _unlikeness(
    guides: Vectors, eye: int, column: int, guide: Vectors, top: int, left: int
) -> float:
    """The misfit between a patch's coarse values and those of the place where it would go."""
    misfit, energy = 0.0, 1.0
    for y in range(top // SHRINK, (top + HEIGHT) // SHRINK):
        for x in range(WIDTH // SHRINK):
            own, wanted = guides[eye, y, column + x], guide[y, left // SHRINK + x]
            misfit += (own - wanted) * (own - wanted)
            energy += own * own + wanted * wanted
    return misfit / energy
