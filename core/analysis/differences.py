"""Grey-level difference histograms of clique families (thesis 2.4)."""

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from collarette.core.analysis.lattice import Lattice, Offsets
from collarette.core.compiled import kernel

Histograms = NDArray[np.int32]
"""families x (2 levels - 1): pairs by their difference, second cell minus first, lowest first."""

_FAMILIES_PER_LEVEL = 80  # counting this many families costs what one level's transforms do
_TRANSFORMED_CELLS = 2**17  # cells transformed at once: more would leave the cache
_EXACT_IN_SINGLES = 2**17  # up to this many cells, single precision rounds to the exact count
_PASS = 4  # families counted in one pass, so that an increment seldom waits for the one before


def histograms(lattice: Lattice, offsets: Offsets) -> Histograms:
    """The exact difference histogram of each family, by whichever of two ways is quicker."""
    if len(offsets) > _FAMILIES_PER_LEVEL * lattice.levels:
        return by_transform(lattice, offsets)
    return by_counting(lattice, offsets)


def shares(counts: Histograms) -> NDArray[np.float64]:
    """Histograms that sum to 1, or to 0 for a family without pairs."""
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def by_transform(lattice: Lattice, offsets: Offsets) -> Histograms:
    """All families at once, in time proportional to the levels.

    Term k of a histogram's Fourier series is the autocorrelation of exp(i pi k value / levels).
    """
    levels, shape = lattice.levels, lattice.values.shape
    if not lattice.torus:
        padded = np.add(shape, np.abs(offsets).max(axis=0))
        shape = tuple(fft.next_fast_len(int(side)) for side in padded)
    cells = shape[0] * shape[1]
    precision = np.complex64 if cells <= _EXACT_IN_SINGLES else np.complex128
    waves = np.zeros((levels + 1, levels + 1), precision)  # the last column is for covered cells
    waves[:, :-1] = np.exp(1j * np.pi / levels * np.outer(range(levels + 1), range(levels)))
    values = np.where(lattice.clear, lattice.values.astype(np.intp), levels)

    # The power spectrum is real, so its transform is kept for half the rows and mirrored.
    down, across = (offsets % shape).T
    mirrored = down > shape[0] // 2
    down, across = (np.where(mirrored[:, None], -offsets, offsets) % shape).T
    places = down * shape[1] + across
    series = np.empty((levels + 1, len(offsets)), precision)
    step = max(1, _TRANSFORMED_CELLS // cells)
    for first in range(0, levels + 1, step):
        spectra = fft.fft2(waves[first : first + step].take(values, axis=1), shape)
        terms = fft.rfftn(spectra.real**2 + spectra.imag**2, axes=(2, 1), norm="forward")
        series[first : first + step] = terms.reshape(len(terms), -1).take(places, axis=1)
    series[:, mirrored] = series[:, mirrored].conj()
    series[1::2] *= -1  # moves difference 0 to the middle
    return np.rint(fft.irfft(series.T, 2 * levels)[:, 1:]).astype(np.int32)


def by_counting(lattice: Lattice, offsets: Offsets) -> Histograms:
    """Pair by pair, in time proportional to the families."""
    bins, reach = 2 * lattice.levels - 1, np.abs(offsets).max(axis=0)
    values = lattice.values.astype(np.uint16)
    # A pair's bin is the sum of its two cells' entries, and a covered cell puts it past the end.
    first = np.where(lattice.clear, lattice.levels - 1 - values, bins).astype(np.uint16)
    second = np.where(lattice.clear, values, bins).astype(np.uint16)
    margins = [(side, side) for side in reach]
    if lattice.torus:
        second = np.pad(second, margins, "wrap")
    else:
        second = np.pad(second, margins, constant_values=bins)
    starts = (offsets + reach) @ (second.shape[1], 1)
    counts = np.empty((len(offsets) + -len(offsets) % _PASS, bins), np.int32)
    _count(first, second, np.resize(starts, len(counts)), counts)
    return counts[: len(offsets)]


@kernel
def _count(first: np.ndarray, second: np.ndarray, starts: np.ndarray, counts: np.ndarray) -> None:
    rows, columns = first.shape
    bins, cells, index = counts.shape[1], second.ravel(), np.uint64
    tally = np.empty((_PASS, 2 * bins + 1), np.int32)
    for family in range(0, len(starts), _PASS):
        tally[:] = 0
        for row in range(rows):
            top = row * second.shape[1]
            a, b = cells[top + starts[family] :], cells[top + starts[family + 1] :]
            c, d = cells[top + starts[family + 2] :], cells[top + starts[family + 3] :]
            for column in range(columns):
                value = index(first[row, column])
                tally[0, value + index(a[column])] += 1
                tally[1, value + index(b[column])] += 1
                tally[2, value + index(c[column])] += 1
                tally[3, value + index(d[column])] += 1
        for member in range(_PASS):
            for difference in range(bins):
                counts[family + member, difference] = tally[member, difference]
