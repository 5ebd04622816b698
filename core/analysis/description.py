"""The whole analysis of one image: an eye, a ready strip or any texture."""

import contextlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from collarette.core import localization
from collarette.core.analysis import gibbs, lattice, published, structure
from collarette.core.analysis.details import detail_of
from collarette.core.analysis.lattice import Lattice
from collarette.core.analysis.settings import Analysis, ReadAs
from collarette.core.errors import InputError, NoIrisError
from collarette.core.eye import CLEAR, Grey, Strip
from collarette.core.randomness import stream
from collarette.core.settings import Json

_STRIP_ASPECT = 4
_SMALLEST_STRIP = (8, 64)
_GIBBS_LEVELS = 16  # as Gimel'farb: with more, rare differences have too few pairs to fit
_SAMPLE_SHAPE = (128, 128)  # of a texture's sample: the time of a sweep grows with it


@dataclass(frozen=True, eq=False)
class Refinement:
    """The refined model, its sample in the lattice's greys, and the sample's `gibbs.misfit`."""

    model: gibbs.Model
    sample: Grey
    misfit: float


@dataclass(frozen=True, eq=False)
class Description:
    """`energies` is the interaction map, by `ranking.offsets`. Only an iris has `cliques`."""

    read_as: ReadAs
    lattice: Lattice
    ranking: published.Ranking
    energies: NDArray[np.float64]
    first_estimate: gibbs.Model
    refinement: Refinement | None
    cliques: structure.Cliques | None

    def published_cliques(self) -> list[Json]:
        """The published structure, strongest first."""
        kept = self.ranking.kept
        pairs = zip(self.ranking.offsets[kept].tolist(), self.ranking.peaks[kept], strict=True)
        return [{"offset": offset, "peak": round(float(peak), 5)} for offset, peak in pairs]

    def as_json(self) -> Json:
        """The three structures as plain data."""
        model = self.first_estimate
        columns = {
            "offset": model.offsets,
            "energy": self.energies[gibbs.strongest(self.energies, len(model.offsets))],
            "first_estimate": model.potentials,
        }
        if self.refinement:
            columns["refined"] = self.refinement.model.potentials
        rows = zip(*(column.round(6).tolist() for column in columns.values()), strict=True)
        return {
            "read_as": self.read_as,
            "published": self.published_cliques(),
            "gibbs": {
                "levels": model.levels,
                "families": [dict(zip(columns, row, strict=True)) for row in rows],
                "misfit": self.refinement and self.refinement.misfit,
            },
            "discriminative": self.cliques and self.cliques.listed(),
        }


def describe(pixels: Grey, settings: Analysis | None = None) -> Description:
    """Analyze a grey or RGB image. Raises InputError if it is not what `read_as` says, or blank."""
    settings = settings or Analysis()
    read_as, field, cliques = _read(pixels, settings.read_as)
    if not field.clear.any() or not np.ptp(field.values[field.clear]):
        raise InputError("the image has no texture to analyze")
    ranking = published.rank(field.quantized(settings.levels), settings.keep)
    even = field.equalized(min(settings.levels, _GIBBS_LEVELS))
    energies = gibbs.interaction_map(even, ranking.offsets)
    model = gibbs.first_estimate(
        even, ranking.offsets[gibbs.strongest(energies, settings.families)]
    )
    refinement = _refine(model, field, even, settings) if settings.refine else None
    return Description(read_as, field, ranking, energies, model, refinement, cliques)


def strip_of(pixels: Grey, read_as: ReadAs = "auto") -> Strip:
    """The unwrapped iris of an eye, or a ready strip as it is. Raises NoIrisError for the rest."""
    if not _is_strip(pixels, read_as):
        return localization.unwrap(localization.localize(pixels))
    if np.less(pixels.shape[:2], _SMALLEST_STRIP).any():
        raise InputError("a strip needs at least {} rows and {} columns".format(*_SMALLEST_STRIP))
    grey = localization.as_grey(pixels)
    # The thesis blacks out the lids (figure 2.7), which reach in from the outer edge.
    lids = np.logical_and.accumulate(grey[::-1] == 0)[::-1] & grey.any(axis=0)
    return Strip(grey, np.where(lids, 0, CLEAR).astype(np.uint8))


def _is_strip(pixels: Grey, read_as: ReadAs) -> bool:
    wide = pixels.shape[1] >= _STRIP_ASPECT * pixels.shape[0]
    return read_as == "strip" or (read_as == "auto" and wide)


def _read(pixels: Grey, read_as: ReadAs) -> tuple[ReadAs, Lattice, structure.Cliques | None]:
    if read_as == "texture":
        return read_as, lattice.of_texture(localization.as_grey(pixels)), None
    try:
        strip = strip_of(pixels, read_as)
    except NoIrisError:
        if read_as == "eye":
            raise
        return _read(pixels, "texture")
    cliques = None
    with contextlib.suppress(InputError):  # too little detail for a user is enough for the rest
        details = [detail_of(strip)]
        cliques = structure.cliques_of(details, structure.strengths_of(details))
    return (
        "strip" if _is_strip(pixels, read_as) else "eye",
        lattice.of_strip(localization.enhance(strip), strip.mask == CLEAR),
        cliques,
    )


def _refine(model: gibbs.Model, field: Lattice, even: Lattice, settings: Analysis) -> Refinement:
    shape = (lattice.ROWS, lattice.COLUMNS) if field.torus else _SAMPLE_SHAPE
    refined, sample = gibbs.refine(
        model, even, shape, settings.sweeps, stream(settings.seed, "relaxation")
    )
    greys = np.quantile(field.values[field.clear], (np.arange(even.levels) + 0.5) / even.levels)
    pixels = np.rint(greys).astype(np.uint8)[sample.values]
    return Refinement(refined, pixels, gibbs.misfit(even, sample, model.offsets))
