"""From a spec to its people and their photographs."""

import functools
import hashlib
import itertools
import json
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from collarette.core.errors import CollaretteError
from collarette.core.eye import Eye, Grey
from collarette.core.randomness import stream
from collarette.core.settings import Json
from collarette.core.synthesis import anatomy, mrf, pca, privacy
from collarette.core.synthesis.capture import Sensor, Sitting
from collarette.core.synthesis.capture.settings import Side
from collarette.core.synthesis.sources import Source
from collarette.core.synthesis.spec import Spec
from collarette.core.synthesis.texture import Examples, Iris

ATTEMPTS = 20
"""Draws of one identity before a job fails because they all match the source."""

_ANATOMY_EXAMPLES = 128  # more add little variety, at 9 ms each


class LeakError(CollaretteError):
    """No texture could be drawn that differs from every source eye."""


@dataclass(frozen=True, eq=False)
class Population:
    """All that is learned once for a spec. From it, any identity can be drawn on its own."""

    mrf_model: mrf.Model | None
    pca_model: pca.Model | None
    watchlist: privacy.Watchlist | None
    sensor: Sensor | None
    source_digest: str | None


@dataclass(frozen=True)
class Clearance:
    """How near an identity comes to the source, and how many draws were rejected before it."""

    closest: privacy.Closest
    redraws: int


@dataclass(frozen=True, eq=False)
class Sample:
    """One image with its exact ground truth, and the capture values drawn for it."""

    identity: str
    subject: str
    side: Side
    number: int
    eye: Eye
    label_map: Grey | None
    drawn: dict[str, float]
    clearance: Clearance | None


def prepare(spec: Spec, source: Source | None = None) -> Population:
    """Learn the spec's method from the source, or from anatomy textures if there is none."""
    mrf_model = pca_model = None
    if spec.method != "anatomy":
        examples = source.examples if source else _drawn_examples(spec.pca.components)
        if spec.method == "mrf":
            mrf_model = mrf.learn(examples, spec.mrf, photographed=bool(source))
        else:
            pca_model = pca.learn(examples, spec.pca, spec.seed, photographed=bool(source))
    if source is None:
        return Population(mrf_model, pca_model, None, None, None)
    return Population(mrf_model, pca_model, source.watchlist, source.sensor, source.digest)


def deciding(spec: Spec) -> Hashable:
    """All that `prepare` takes from a spec. Only `pca` lays out its classes by the seed."""
    return spec.method, spec.mrf, spec.pca, spec.seed if spec.method == "pca" else None


def check_capacity(spec: Spec, population: Population) -> None:
    """Raise InputError if the spec asks for identities that the method cannot place."""
    if population.pca_model:
        pca.check_capacity(population.pca_model, spec.pca, spec.first_identity + spec.identities)


def describe(spec: Spec, population: Population) -> Json:
    """What the method learned, under the method's name."""
    if population.mrf_model:
        return {"mrf": mrf.describe(population.mrf_model, spec.mrf)}
    if population.pca_model:
        return {"pca": pca.describe(population.pca_model, spec.pca)}
    return {}


def generate(
    spec: Spec, population: Population | None = None, images: range | None = None
) -> Iterator[Sample]:
    """The samples of each identity in turn, or those whose places in that order are `images`."""
    population = population or prepare(spec)
    check_capacity(spec, population)
    tag, capture = _tag(spec, population), spec.capture.resolved(spec.difficulty)
    places = range(spec.images) if images is None else images
    for index, own in itertools.groupby(places, lambda place: place // spec.samples):
        identity = spec.first_identity + index
        subject = identity - identity % 2 if spec.both_eyes else identity
        side: Side = "right" if identity % 2 else "left"
        iris, clearance = cleared_iris(spec, population, identity)
        sitting = Sitting(spec.seed, subject, side, spec.camera, capture, population.sensor)
        for number in (place % spec.samples for place in own):
            texture = iris.texture
            if iris.vary:
                texture = iris.vary(stream(spec.seed, "variation", identity, number))
            photograph = sitting.photograph(texture, number, spec.label_maps)
            yield Sample(
                identity=f"{tag}-{identity:06}",
                subject=f"{tag}-s{subject:06}",
                side=side,
                number=number,
                eye=photograph.eye,
                label_map=photograph.label_map,
                drawn=photograph.drawn,
                clearance=clearance,
            )


def cleared_iris(
    spec: Spec, population: Population, identity: int
) -> tuple[Iris, Clearance | None]:
    """An identity's iris: the first draw that matches no source eye, whole or in part."""
    if population.watchlist is None:
        return _draw(spec, population, identity, 0), None
    for attempt in range(ATTEMPTS):
        iris = _draw(spec, population, identity, attempt)
        closest = privacy.closest(population.watchlist, iris.texture)
        if not closest.matches:
            return iris, Clearance(closest, attempt)
    raise LeakError(
        f"all {ATTEMPTS} draws of identity {identity} matched a source eye (the last at "
        f"{closest.whole:.3f} whole and {closest.sector:.3f} by sector), so these settings copy "
        "the source; give it more eyes, or use the method's default parameters",
        "source",
    )


@functools.lru_cache(maxsize=1)
def _drawn_examples(components: int) -> Examples:
    """They stand for a source, so every seed shares them, and a process draws them once."""
    return anatomy.examples(0, max(_ANATOMY_EXAMPLES, components + 1))


def _draw(spec: Spec, population: Population, identity: int, attempt: int) -> Iris:
    if population.mrf_model:
        return mrf.draw(population.mrf_model, spec.mrf, spec.seed, identity, attempt)
    if population.pca_model:
        return pca.draw(population.pca_model, spec.pca, spec.seed, identity, attempt)
    return Iris(anatomy.draw(stream(spec.seed, "iris", identity, attempt)))


def _tag(spec: Spec, population: Population) -> str:
    """Stands for all that decides the irises, so two databases share a label only for one eye."""
    recorded = spec.recorded(population.source_digest)
    chosen = [recorded[name] for name in ("seed", "source", "method", "mrf", "pca")]
    # The letter in front stops a spreadsheet from reading a label such as 12e45678 as a number.
    return "c" + hashlib.sha256(json.dumps(chosen, sort_keys=True).encode()).hexdigest()[:9]
