"""Pictures of interaction structures, as RGB or grey pixels."""

import numpy as np

from collarette.core.analysis.description import Description
from collarette.core.analysis.details import COLUMNS
from collarette.core.analysis.plotting import Frame, Plot, colours, rounded_up
from collarette.core.analysis.structure import FAMILIES, ZONES, Cliques
from collarette.core.eye import Floats, Grey

_WIDE, _SQUARE = (9.0, 3.0), (6.0, 5.6)
_BLUE, _RED = (31, 119, 180), (214, 39, 40)
_GAMMA = 0.4  # lower shows fainter families, and flattens the strong ones


def pictures_of(description: Description) -> dict[str, Grey]:
    """Every picture of an analysis, by name."""
    field = description.lattice
    pictures = {
        "lattice": field.values * field.clear,
        "curve": curve(description),
        "map": interaction_map(description),
        "cliques": chosen_cliques(description),
    }
    if description.cliques:
        pictures["structure"] = user_cliques(description.cliques)
    return pictures


def curve(description: Description) -> Grey:
    """Each family's peak against its number, as in the thesis's figures 2.9 to 2.13."""
    peaks, kept = description.ranking.peaks, description.ranking.kept
    title = f"Peaks of the difference histograms; the strongest {len(kept):,} are marked"
    limits = (-0.01 * len(peaks), 1.01 * len(peaks)), (0, rounded_up(max(peaks.max(), 0.001)))
    plot = Plot(Frame(_WIDE, title, "clique number", "peak (share of pairs)", *limits))
    plot.line(np.arange(len(peaks), dtype=float), peaks, _BLUE)
    plot.squares(kept.astype(float), peaks[kept], 3, _RED)
    return plot.pixels


def interaction_map(description: Description) -> Grey:
    """Each family's energy at its offset, and at the opposite one."""
    top = rounded_up(max(description.energies.max(), 0.001))
    title = f"Interaction map: Gibbs energy from 0 (black) to {top:g}"
    return _by_offset(description, title, (description.energies / top) ** _GAMMA, "magma").pixels


def chosen_cliques(description: Description) -> Grey:
    """The families that the published ranking keeps, and those of the Gibbs model."""
    ranking, chosen = description.ranking, description.first_estimate.offsets
    title = "Chosen cliques: by peak (grey) and for the Gibbs model (red)"
    kept = np.bincount(ranking.kept, minlength=len(ranking.offsets))
    plot = _by_offset(description, title, 0.4 * kept, "Greys")
    down, across = np.vstack([chosen, -chosen]).T.astype(float)
    plot.squares(across, down, 3, _RED)
    return plot.pixels


def user_cliques(cliques: Cliques) -> Grey:
    """The discriminative structure, in a band for each zone."""
    title = "Cliques more alike (red) and less alike (blue) than in the population"
    labels = "degrees across", "zone, from the pupil; within it, rows down"
    reach = (FAMILIES[:, 2].max() + 4) * 360 / COLUMNS
    plot = Plot(Frame(_SQUARE, title, *labels, (-reach, reach), (ZONES, 0), bands=True))
    zone, down, across = FAMILIES[cliques.families].T
    depth = zone + (down + 2) / (FAMILIES[:, 1].max() + 4)
    shares = 0.5 + cliques.strengths / (2 * np.abs(cliques.strengths).max())
    plot.squares(across * 360 / COLUMNS, depth, 6, colours(shares, "RdBu_r"))
    return plot.pixels


def _by_offset(description: Description, title: str, shares: Floats, colour_map: str) -> Plot:
    offsets = description.ranking.offsets
    rows, columns = np.abs(offsets).max(axis=0).tolist()
    plane = np.full((2 * rows + 1, 2 * columns + 1), shares.max())
    for down, across in (offsets.T, -offsets.T):
        plane[rows + down, columns + across] = shares
    if np.count_nonzero(offsets[:, 1] == -columns) == 0:  # on a torus, the two edges are one
        plane[:, 0] = plane[:, -1] = np.minimum(plane[:, 0], plane[:, -1])
    size = _WIDE if description.lattice.torus else _SQUARE
    limits = (-columns - 0.5, columns + 0.5), (rows + 0.5, -rows - 0.5)
    plot = Plot(Frame(size, title, "columns across", "rows down", *limits))
    plot.image(plane, colour_map)
    return plot
