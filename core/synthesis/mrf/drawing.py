"""One identity's texture."""

import numpy as np

from collarette.core.eye import Plane
from collarette.core.randomness import stream
from collarette.core.synthesis.mrf import coherent, neighbourhoods, pixelwise, primitives, weighting
from collarette.core.synthesis.mrf.model import Model
from collarette.core.synthesis.mrf.settings import Mrf
from collarette.core.synthesis.texture import Iris, Texture


def draw(model: Model, settings: Mrf, seed: int, identity: int, attempt: int) -> Iris:
    """The texture of one identity. Each attempt gives an unrelated one."""
    rng = stream(seed, "mrf", model.checksum, identity, attempt)
    if model.index is None:
        values = _as_published(model, settings, rng)
    else:
        values = coherent.synthesize(model.bank, model.index, model.photographed, rng)
    values = np.maximum(values, 0)  # a deep crypt whose contrast was raised
    return Iris(Texture((values / values.mean()).astype(np.float32), model.photographed))


def _as_published(model: Model, settings: Mrf, rng: np.random.Generator) -> Plane:
    """Steps (a) to (c) of 3.1: primitives, their weights, and synthesis."""
    assert settings.neighbourhood and settings.resolutions
    assert settings.iterations and settings.tree_depth
    bank, shapes = model.bank, settings.shapes
    pieces = [
        primitives.cut(bank.details[strip], named.row, named.column, shapes[strip])
        for strip, named in enumerate(settings.named)
    ] or primitives.choose(bank, len(shapes), shapes[0][0], rng)
    count = len(pieces)
    weights = (
        weighting.linear(count) if settings.weights == "linear" else weighting.gaussian(count, rng)
    )
    near = neighbourhoods.by_level(settings.neighbourhood, settings.resolutions, model.cliques)
    depth = settings.tree_depth if settings.search == "tree" else 0
    detail = pixelwise.synthesize(pieces, weights, near, settings.iterations, depth, rng)
    return bank.profiles.mean(axis=0)[:, None] * (1 + detail)
