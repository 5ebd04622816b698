"""Everything that validation found, and the result that states it."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from collarette.core.localization import QUALITY
from collarette.core.settings import Json
from collarette.core.validation import clustering, comparisons, matchers, structure, verdict
from collarette.core.validation.acquisition import ERRORS, Measures
from collarette.core.validation.comparisons import LISTED, SHOWN, Pairs
from collarette.core.validation.roster import BLOCK, Roster
from collarette.core.validation.rows import take
from collarette.core.validation.settings import Validation
from collarette.core.validation.tally import Distributions

_REASONS = 10  # the commonest reasons for refusal that are given


@dataclass(frozen=True, eq=False)
class Examined:
    """One set after all its comparisons. A table of measures is None if it would have no rows."""

    roster: Roster
    keep: int
    failed: Mapping[int, str]
    quality: Measures | None
    errors: Measures | None
    texture: Measures | None
    scores: Mapping[str, Distributions]
    matchers: Json
    recognizer: Json
    strays: Pairs
    worst: Pairs
    nearest: Pairs
    threshold: float


@dataclass(frozen=True, eq=False)
class Findings:
    """The database and its reference. `leaks` pairs identities with their nearest reference eye."""

    settings: Validation
    database: Examined
    reference: Examined | None
    leaks: Pairs
    leak_threshold: float | None
    textures: clustering.Features
    own_textures: bool

    @property
    def sets(self) -> dict[str, Examined]:
        """The database, and the reference if there is one, by those names."""
        return {"database": self.database} | (
            {"reference": self.reference} if self.reference else {}
        )

    @property
    def leaked(self) -> Pairs:
        """Those of `leaks` that match."""
        return take(self.leaks, self.leaks.distance <= (self.leak_threshold or 0))


@dataclass(frozen=True)
class Names:
    """What a set's images are called. `real` gives an image's label and name.

    Hidden names are replaced by numbers, and `aliases` gathers what each number stood for.
    """

    roster: Roster
    real: Callable[[int], tuple[str, str]]
    hidden: bool = False
    prefix: str = ""
    aliases: dict[str, str] = field(default_factory=dict)

    def __call__(self, image: int) -> Json:
        label, name = self.real(image)
        label = label or name
        if not self.hidden:
            return {"identity": label, "image": name}
        number = int(self.roster.identity(np.array(image)))
        identity = f"{self.prefix}eye {number + 1}"
        picture = f"{identity}, image {image - self.roster.starts[number] + 1}"
        self.aliases.update({identity: label, picture: name})
        return {"identity": identity, "image": picture}


def figures(found: Findings) -> Json:
    """The part of the result that names nobody."""
    database, reference = found.database, found.reference
    result = _figures_of(database) | {
        "reference": reference and _figures_of(reference),
        "clustering": _clustering(found),
        "classifier": _classifier(found),
        "settings": found.settings.model_dump(include=set(Validation.model_fields)),
    }
    duplicates = int((database.nearest.distance <= database.threshold).sum())
    searched = database.matchers["gabor"]["impostor"]["pairs"]
    result["duplicate_search"] = {
        "threshold": database.threshold,
        "false_alarm": comparisons.FALSE_ALARM,
        "pairs": searched,
        "found": duplicates,
        "complete": duplicates < LISTED,
        "reason": None if searched else "It needs images of two labelled identities.",
    }
    haar = database.scores["haar"]
    result["own_label"] = {
        "threshold": matchers.threshold(comparisons.OWN_LABEL_RATE),
        "mismatched": len(database.strays.first),
        "repeated_pairs": int(haar.genuine[haar.distances == 0].sum()),
    }
    result["leak_search"] = {
        "threshold": found.leak_threshold,
        "false_alarm": comparisons.FALSE_ALARM,
        "found": len(found.leaked.first),
        "reason": _why_no_leak_search(found),
    }
    return verdict.judge(result) | result


def named(found: Findings, result: Json, database: Names, reference: Names | None = None) -> Json:
    """The whole result: `figures`, with the lists of identities and images."""

    def listed(pairs: Pairs, second: Names | None = database) -> list[Json]:
        return [
            {"first": database(a), "second": second and second(b), "distance": distance}
            for a, b, distance in pairs.head(LISTED)
        ]

    nearest = listed(found.database.nearest)
    duplicates = nearest[: result["duplicate_search"]["found"]]
    failed = list(found.database.failed.items())[:LISTED]
    return result | {
        "duplicates": sorted(
            sorted([pair["first"]["identity"], pair["second"]["identity"]]) for pair in duplicates
        ),
        "leaks": sorted(database(image)["identity"] for image in found.leaked.first.tolist()),
        "mismatched": listed(found.database.strays),
        "failed": [database(image) | {"reason": reason} for image, reason in failed],
        "closest_labels": nearest,
        "closest_to_reference": listed(found.leaks, reference),
        "worst_genuine": listed(take(found.database.worst, slice(SHOWN))),
    }


def _why_no_leak_search(found: Findings) -> str | None:
    if found.reference is None:
        return "No reference was given."
    return None if len(found.leaks.first) else "One of the two sets has no usable eye."


def _figures_of(examined: Examined) -> Json:
    roster, quality, texture = examined.roster, examined.quality, examined.texture
    return {
        "images": roster.images,
        "identities": roster.labelled,
        "unlabelled": roster.identities - roster.labelled,
        "failures": len(examined.failed),
        "failure_rate": len(examined.failed) / roster.images,
        "failure_reasons": dict(Counter(examined.failed.values()).most_common(_REASONS)),
        "sampling": _sampling(examined),
        "matchers": examined.matchers,
        "recognizer": examined.recognizer,
        "quality": _spread(QUALITY, quality) if quality else {},
        "localizer": examined.errors
        and {"images": len(examined.errors.images)} | _spread(ERRORS, examined.errors),
        "texture": texture and structure.assess(texture.values[:, : len(structure.SIGNS)]),
    }


def _sampling(examined: Examined) -> Json:
    largest = int(np.diff(examined.roster.starts).max())
    if examined.keep >= min(largest, BLOCK):
        return {"all_pairs": True, "method": "Every pair of labelled images was compared."}
    images = "image" if examined.keep == 1 else f"{examined.keep} images"
    method = (
        "Every pair within each identity was compared. Every identity was then compared with "
        f"every other, each by the {images} that matched the rest of it best."
    )
    if largest > BLOCK:
        method += f" An identity of over {BLOCK} images was taken in blocks of at most that many."
    return {"all_pairs": False, "images_per_identity": examined.keep, "method": method}


def _spread(names: tuple[str, ...], measures: Measures) -> Json:
    values = measures.values.astype(np.float64)
    rows = np.vstack([values.mean(axis=0), np.percentile(values, [5, 50, 95], axis=0)]).T
    keys = ("mean", "p5", "median", "p95")
    return {
        name: dict(zip(keys, row, strict=True))
        for name, row in zip(names, rows.round(5).tolist(), strict=True)
    }


def _clustering(found: Findings) -> Json:
    result = {"textures": "own" if found.own_textures else "built-in", "reason": None}
    if found.database.texture is None:
        return result | {"confusion": None, "reason": "No sampled image showed an iris."}
    sets = {
        name: examined.texture.values[:, len(structure.SIGNS) :]
        for name, examined in found.sets.items()
        if examined.texture
    }
    return result | {"confusion": clustering.cluster(sets | {clustering.NON_IRIS: found.textures})}


def _classifier(found: Findings) -> Json | None:
    sets = [
        (each.texture.values, each.roster.identity(each.texture.images))
        for each in found.sets.values()
        if each.texture
    ]
    if len(sets) < 2:
        return None
    from collarette.core.validation import classifier  # scikit-learn takes seconds to load

    return classifier.tell_apart(*zip(*sets, strict=True))
