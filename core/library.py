"""The small interface for programs: localize an array, draw samples, compare two eyes."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from collarette.core import images, localization, matching
from collarette.core.errors import InputError
from collarette.core.eye import Eye, Grey
from collarette.core.synthesis import population, sources
from collarette.core.synthesis.spec import Spec


@dataclass(frozen=True)
class Match:
    """Whether two images show one eye: `distance` is under `threshold`."""

    match: bool
    distance: float
    threshold: float


def read_image(path: str | os.PathLike[str]) -> Grey:
    """An image file's pixels as the service reads them: 8 bits, grey or RGB, the right way up."""
    return images.decode(Path(path).read_bytes())


def localize(image: ArrayLike) -> localization.Found:
    """Find the iris in a grey, RGB or RGBA array of any depth. Raises NoIrisError with a reason.

    >>> eye = localize(read_image("eye.png"))
    >>> eye.geometry.iris.r, eye.confidence
    """
    pixels = np.asarray(image)
    if pixels.ndim == 3 and pixels.shape[2] in (1, 3, 4):
        pixels = pixels[..., 0] if pixels.shape[2] == 1 else pixels[..., :3]
    elif pixels.ndim != 2:
        raise InputError(f"an image is rows x columns, or x 1, 3 or 4 channels, not {pixels.shape}")
    return localization.localize(images.as_8_bits(pixels))


def compare(a: Eye | ArrayLike, b: Eye | ArrayLike, false_match_rate: float = 1e-6) -> Match:
    """Compare two eyes, or two images, with Daugman's matcher."""
    first, second = (matching.encode(localization.unwrap(_as_eye(each))) for each in (a, b))
    distance, threshold = matching.distance(first, second), matching.threshold(false_match_rate)
    return Match(distance < threshold, distance, threshold)


def synthesize(
    source: Iterable[Eye | ArrayLike] | None = None, **fields: Any
) -> Iterator[population.Sample]:
    """The samples of a spec, drawn one at a time and never written to disk.

    `fields` are those of `Spec`. `source` gives the eyes or images to learn from; they are named
    "0", "1" and so on for `mrf.primitives`.

    >>> for sample in synthesize(identities=100, samples=4, seed=1):
    ...     train(sample.eye.image, sample.eye.mask, sample.identity)
    """
    if isinstance(source, str | os.PathLike):
        raise InputError("source takes eyes or images, such as map(read_image, paths)", "source")
    spec = Spec(**fields, source=None if source is None else "arrays")
    studied = None
    if source is not None:
        found = [sources.SourceImage.of(_as_eye(each), str(n)) for n, each in enumerate(source)]
        studied = sources.study(found, {primitive.image for primitive in spec.mrf.named})
    return population.generate(spec, population.prepare(spec, studied))


def _as_eye(given: Eye | ArrayLike) -> Eye:
    return given if isinstance(given, Eye) else localize(given)
