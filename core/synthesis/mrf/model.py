"""What MRF synthesis keeps of its examples."""

import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from collarette.core.errors import InputError
from collarette.core.eye import CLEAR
from collarette.core.settings import Json
from collarette.core.synthesis.bank import Bank, prepare
from collarette.core.synthesis.mrf import neighbourhoods, primitives
from collarette.core.synthesis.mrf.index import Index, build
from collarette.core.synthesis.mrf.settings import Mrf, Primitive
from collarette.core.synthesis.texture import Examples

MOST_STRIPS = 192
"""Strips kept, at 200 kB each. More adds little variety."""
LEAST_CLEAR = 0.15
"""The share of a strip that must be clear for it to be learned from."""
LEAST_CLEAR_NAMED = 0.5
"""The share of a named primitive that must be clear."""


@dataclass(frozen=True, eq=False)
class Model:
    """The example strips, and what the settings' search needs of them.

    With named primitives the bank holds one strip for each, in their order.
    """

    bank: Bank
    photographed: bool
    checksum: int
    """Of the strips. It salts each draw, so that one seed gives unrelated eyes from two sources."""
    index: Index | None
    cliques: NDArray[np.int64] | None


def learn(examples: Examples, settings: Mrf, photographed: bool) -> Model:
    """Prepare the examples, best first, for `draw`."""
    if settings.named:
        kept = np.array([_find(examples, *named) for named in enumerate(settings.named)])
    else:
        kept = np.flatnonzero((examples.masks == CLEAR).mean(axis=(1, 2)) >= LEAST_CLEAR)
        if not len(kept):
            message = (
                f"No source image shows enough iris to learn from: {LEAST_CLEAR:.0%} must be clear."
            )
            raise InputError(message, "source")
        kept = kept[:MOST_STRIPS]
    pixels = examples.pixels[kept]
    bank = prepare(pixels, examples.masks[kept], examples.eyes[kept], photographed)
    index = build(bank) if settings.search == "coherent" else None
    cliques = None
    if settings.neighbourhood_shape == "learned":
        assert settings.neighbourhood and settings.resolutions
        cliques = neighbourhoods.learn_cliques(bank, settings.neighbourhood, settings.resolutions)
    return Model(bank, photographed, zlib.crc32(pixels.tobytes()), index, cliques)


def describe(model: Model, settings: Mrf) -> Json:
    """What a job's result says of the model."""
    return {
        "search": settings.search,
        "strips": len(model.bank.eyes),
        "eyes": int(model.bank.eyes.max()) + 1,
    }


def _find(examples: Examples, number: int, primitive: Primitive) -> int:
    """The strip that a named primitive lies in."""
    field = f"mrf.primitives.{number}"
    found = np.flatnonzero(examples.names == primitive.image)
    if not len(found):
        raise InputError(f"The source has no localized image named {primitive.image!r}.", field)
    shape = primitive.height, primitive.width
    mask = primitives.cut(examples.masks[found[0]], primitive.row, primitive.column, shape)
    if (clear := np.mean(mask == CLEAR)) < LEAST_CLEAR_NAMED:
        raise InputError(
            f"Only {clear:.0%} of this rectangle of {primitive.image!r} is clear iris, and "
            f"{LEAST_CLEAR_NAMED:.0%} must be. Its strip mask shows what is covered.",
            field,
        )
    return int(found[0])
