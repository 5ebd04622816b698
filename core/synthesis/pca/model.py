"""Learning Cui's model from strips, and drawing identities from it (section 3)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from collarette.core.errors import InputError
from collarette.core.eye import CLEAR, Floats, Plane
from collarette.core.limits import SYNTHETIC_IMAGES
from collarette.core.randomness import stream
from collarette.core.settings import Json
from collarette.core.synthesis.bank import prepare
from collarette.core.synthesis.pca import basis as bases
from collarette.core.synthesis.pca import super_resolution
from collarette.core.synthesis.pca.basis import Basis, Vectors
from collarette.core.synthesis.pca.classes import Grid, SignCode, scatter, search_code, shuffle
from collarette.core.synthesis.pca.settings import Pca
from collarette.core.synthesis.pca.super_resolution import Library
from collarette.core.synthesis.texture import Examples, Iris, Texture

GREY = 128
"""The mean grey that training strips are brought to, which sets the unit of T, M and delta."""
FEWEST_EYES = 8
"""With fewer, each training eye would make up too much of every new one."""
LEAST_CLEAR = 0.1
"""The clear share of a strip under which it is not learned from."""
LIBRARY_EYES = 256
"""The most eyes that lend detail. More add variety, and 40 kB each to the model."""
FALSE_ACCEPT_RATE = 0.01
"""Of the nearest-neighbour classifier at the learned T (table 1)."""
MARGIN, DELTA = 0.1, 0.05
"""The default M and delta, as shares of T."""
SPARE_CELLS = 32
"""Cells kept for each identity of the published form when its source is real. A whole cell can
resemble a source eye, so a redraw takes the next."""
DARKEST = 0.02
"""The least relative brightness: a sum of components can fall below black."""
_BATCH = 32


@dataclass(frozen=True, eq=False)
class Model:
    """All that `draw` needs. Without a `code`, classes take the cells of the `grid`."""

    basis: Basis
    grid: Grid
    code: SignCode | None
    library: Library | None
    learned_threshold: float
    threshold: float
    margin: float
    cells_each: int
    eyes: int
    photographed: bool

    @property
    def layout(self) -> Grid | SignCode:
        """What places the class centres."""
        return self.code or self.grid

    @property
    def spacing(self) -> float:
        """T + M."""
        return self.threshold + self.margin

    @property
    def capacity(self) -> int:
        """How many identities have a place."""
        return self.layout.capacity(self.spacing) // self.cells_each


def learn(examples: Examples, settings: Pca, seed: int, photographed: bool) -> Model:
    """The components, the bounds of their coefficients, T, and the detail of the examples."""
    kept = np.flatnonzero([np.mean(mask == CLEAR) >= LEAST_CLEAR for mask in examples.masks])
    eyes = examples.eyes[kept]
    _check_enough(eyes, settings)
    best = np.sort(np.unique(eyes, return_index=True)[1])
    # Only the coarse vectors are needed of every strip, so the strips are made a few at a time.
    batches = np.array_split(kept, -(-len(kept) // _BATCH))
    vectors = np.concatenate(
        [bases.downsample(_strips(examples, rows, photographed)[0]) for rows in batches]
    )

    published = settings.form == "published"
    if published:
        basis = bases.fit(vectors, settings.components, centred=False)
    else:
        basis = bases.fit_turned(vectors, settings.components)
    if len(basis.components) < settings.components:
        raise InputError(
            f"The training images are too alike: they give {len(basis.components)} principal "
            f"components of the {settings.components} wanted. Add other eyes or lower "
            "pca.components.",
            "pca.components",
        )
    coefficients = bases.project(basis, vectors)
    grid, code = _lay_out(coefficients.astype(np.float64), settings, seed)
    learned = _learn_threshold(coefficients, eyes)
    cells_each = SPARE_CELLS if published and photographed else 1
    widest = (code or grid).widest_spacing(SYNTHETIC_IMAGES * cells_each)
    threshold = settings.T or _default_threshold(learned, widest, settings)
    margin = MARGIN * threshold if settings.M is None else settings.M

    library = None
    if settings.super_resolution:
        lent = best[:LIBRARY_EYES]
        coarse = vectors[lent] if published else bases.reconstruct(basis, coefficients[lent])
        library = super_resolution.collect(*_strips(examples, kept[lent], photographed), coarse)
    return Model(
        basis, grid, code, library, learned, threshold, margin, cells_each, len(best), photographed
    )


def _strips(
    examples: Examples, rows: NDArray[np.intp], photographed: bool
) -> tuple[Plane, NDArray[np.bool_]]:
    """Those examples in grey levels, without lighting, lids or lashes, and their clear cells."""
    bank = prepare(examples.pixels[rows], examples.masks[rows], examples.eyes[rows], photographed)
    strips = bank.details  # changed in place, to spare the memory of copies
    strips *= bank.clear
    strips += 1
    strips *= GREY * bank.profiles[:, :, None]
    return strips, bank.clear


def check_capacity(model: Model, settings: Pca, classes: int) -> None:
    """Refuse identity numbers from 0 to `classes` - 1 unless that many classes fit."""
    if classes > model.capacity:
        raise InputError(
            f"Identity numbers up to {classes - 1:,} need {classes:,} classes, but with "
            f"{settings.components} components only {model.capacity:,} fit "
            f"T + M = {model.spacing:.4g} apart. "
            "Lower identities, first_identity, pca.T or pca.M, or raise pca.extension or "
            "pca.components.",
            "identities",
        )


def class_centre(model: Model, settings: Pca, seed: int, identity: int, attempt: int) -> Floats:
    """An identity's coefficients: at any attempt, T + M or more from every other identity's."""
    check_capacity(model, settings, identity + 1)
    number = identity * model.cells_each + attempt % model.cells_each
    cell = shuffle(number, model.layout.capacity(model.spacing), stream(seed, "pca cells"))
    return model.layout.centre(cell, model.spacing, stream(seed, "pca centre", identity, attempt))


def draw(model: Model, settings: Pca, seed: int, identity: int, attempt: int) -> Iris:
    """An identity's texture. Its samples share its detail, and scatter about its coefficients."""
    centre = class_centre(model, settings, seed, identity, attempt)
    coarse = bases.reconstruct(model.basis, centre.astype(np.float32))
    strip = bases.upsample(coarse)
    if library := model.library:
        if settings.form == "published":  # one dictionary: the coefficients alone decide the detail
            rng, eyes = stream(seed, "pca detail"), np.arange(len(library.details))
        else:
            rng = stream(seed, "pca detail", identity, attempt)
            eyes = super_resolution.kin(library, rng)
        strip = strip + super_resolution.detail(library, coarse, eyes, rng)

    def texture(greys: Vectors) -> Texture:
        return Texture(np.maximum(greys / GREY, DARKEST), model.photographed)

    def vary(rng: np.random.Generator) -> Texture:
        offset = scatter(len(centre), model.threshold, _delta(model, settings), rng)
        return texture(strip + bases.upsample(offset.astype(np.float32) @ model.basis.components))

    return Iris(texture(strip), vary)


def describe(model: Model, settings: Pca) -> Json:
    """The parameters in force. `capacity` is how many classes this model can place."""
    return {
        "form": settings.form,
        "training_eyes": model.eyes,
        "components": settings.components,
        "explained_variance": model.basis.explained,
        "learned_T": model.learned_threshold,
        "T": model.threshold,
        "M": model.margin,
        "delta": _delta(model, settings),
        "capacity": _countable(model.capacity),
        "capacity_equation_2": _countable(model.grid.capacity(model.spacing)),
    }


def _check_enough(labels: NDArray[np.int64], settings: Pca) -> None:
    eyes, images = len(np.unique(labels)), len(labels)
    if eyes < FEWEST_EYES or images <= settings.components:
        raise InputError(
            f"Too few training eyes for pca: {settings.components} components need at least "
            f"{settings.components + 1} usable images of at least {FEWEST_EYES} eyes, and there "
            f"are {images} of {eyes}. Add eyes, lower pca.components, or use the method mrf.",
            "source",
        )


def _lay_out(coefficients: Floats, settings: Pca, seed: int) -> tuple[Grid, SignCode | None]:
    """The extended bounds (figure 5), and for the improved form a code within them."""
    low, high = coefficients.min(axis=0), coefficients.max(axis=0)
    growth = 1 + settings.extension
    if settings.form == "published":
        middle, reach = (low + high) / 2, growth * (high - low) / 2
        return Grid(middle - reach, middle + reach), None
    reach = growth * np.maximum(-low, high)  # half a turn of an eye can reverse a coefficient
    deviations = growth * np.sqrt(np.square(coefficients).mean(axis=0))
    return Grid(-reach, reach), search_code(deviations, reach, stream(seed, "pca code"))


def _learn_threshold(coefficients: Vectors, eyes: NDArray[np.int64]) -> float:
    from scipy.spatial.distance import pdist  # slow to load, and the other methods import this file

    distances = pdist(coefficients)[pdist(eyes[:, None]) > 0]
    apart = distances[distances > 1e-4 * distances.max()]  # a copy of an image is no impostor
    return float(np.quantile(apart, FALSE_ACCEPT_RATE))


def _default_threshold(learned: float, widest: float, settings: Pca) -> float:
    """The learned T, or less if T + M would then be above the `widest` spacing."""
    room = 0.9999 * widest  # so that rounding loses no classes
    fitting = room / (1 + MARGIN) if settings.M is None else room - settings.M
    return min(learned, fitting) if fitting > 0 else learned


def _delta(model: Model, settings: Pca) -> float:
    return DELTA * model.threshold if settings.delta is None else settings.delta


def _countable(capacity: int) -> int:
    """No more than every JSON reader holds exactly, which is far above any identity number."""
    return min(capacity, 2**53)
