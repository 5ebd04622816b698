"""Pictures of interaction structures, as RGB or grey pixels."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from collarette.core.analysis.description import Description
from collarette.core.analysis.details import COLUMNS
from collarette.core.analysis.lattice import Offsets
from collarette.core.analysis.structure import FAMILIES, ZONES, Cliques
from collarette.core.eye import Floats, Grey

_WIDE, _SQUARE = (9.0, 3.0), (6.0, 5.6)  # inches, at 100 pixels each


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
    axes = _axes(_WIDE, title, "clique number", "peak (share of pairs)")
    axes.plot(peaks, linewidth=0.6)
    axes.plot(kept, peaks[kept], ".", markersize=2.5, color="tab:red")
    return _pixels(axes)


def interaction_map(description: Description) -> Grey:
    """Each family's energy at its offset, and at the opposite one."""
    energies = description.energies
    axes = _plane(description, f"Interaction map: Gibbs energy from dark to {energies.max():.3f}")
    _show(axes, description.ranking.offsets, energies, cmap="magma", norm=PowerNorm(0.4))
    return _pixels(axes)


def chosen_cliques(description: Description) -> Grey:
    """The families that the published ranking keeps, and those of the Gibbs model."""
    ranking, chosen = description.ranking, description.first_estimate.offsets
    axes = _plane(description, "Chosen cliques: by peak (grey) and for the Gibbs model (red)")
    kept = np.bincount(ranking.kept, minlength=len(ranking.offsets))
    _show(axes, ranking.offsets, kept.astype(float), cmap="Greys", vmin=0, vmax=2.5)
    down, across = np.vstack([chosen, -chosen]).T
    axes.plot(across, down, ".", markersize=3, color="tab:red", scalex=False, scaley=False)
    return _pixels(axes)


def user_cliques(cliques: Cliques) -> Grey:
    """The discriminative structure, in a band for each zone."""
    title = "Cliques more alike (red) and less alike (blue) than in the population"
    axes = _axes(_SQUARE, title, "degrees across", "zone, from the pupil; within it, rows down")
    zone, down, across = FAMILIES[cliques.families].T
    depth = zone + (down + 1) / (FAMILIES[:, 1].max() + 4)
    limit = np.abs(cliques.strengths).max()
    colours = {"c": cliques.strengths, "cmap": "RdBu_r", "vmin": -limit, "vmax": limit}
    axes.scatter(across * 360 / COLUMNS, depth, 22, marker="s", linewidths=0, **colours)
    axes.set(ylim=(ZONES, 0), yticks=range(ZONES))
    axes.grid(axis="y")
    return _pixels(axes)


def _plane(description: Description, title: str) -> Axes:
    size = _WIDE if description.lattice.torus else _SQUARE
    return _axes(size, title, "columns across", "rows down")


def _show(axes: Axes, offsets: Offsets, values: Floats, **style: object) -> None:
    rows, columns = np.abs(offsets).max(axis=0)
    plane = np.full((2 * rows + 1, 2 * columns + 1), values.max())
    for down, across in (offsets.T, -offsets.T):
        plane[rows + down, columns + across] = values
    if np.count_nonzero(offsets[:, 1] == -columns) == 0:  # on a torus, the two edges are one
        plane[:, 0] = plane[:, -1] = np.minimum(plane[:, 0], plane[:, -1])
    extent = (-columns - 0.5, columns + 0.5, rows + 0.5, -rows - 0.5)
    axes.imshow(plane, extent=extent, aspect="auto", interpolation="nearest", **style)  # type: ignore[arg-type]


def _axes(size: tuple[float, float], title: str, across: str, down: str) -> Axes:
    width, height = size
    frame = (0.8 / width, 0.55 / height, 1 - 1 / width, 1 - 0.9 / height)
    axes = Figure(size, 100).add_axes(frame, xlabel=across, ylabel=down)
    axes.set_title(title, fontsize=10, y=1)
    return axes


def _pixels(axes: Axes) -> Grey:
    canvas = FigureCanvasAgg(axes.get_figure(root=True))
    canvas.draw()  # type: ignore[no-untyped-call]
    return np.asarray(canvas.buffer_rgba())[..., :3]  # type: ignore[no-untyped-call]
