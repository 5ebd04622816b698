"""Gathers what the shards found, writes the archive, and returns the owner's result."""

import dataclasses
import functools
import itertools
import json
from collections.abc import Iterable, Iterator
from importlib import resources

import numpy as np

from collarette.core.collection import Item, read_image
from collarette.core.errors import InputError
from collarette.core.eye import Eye, Grey
from collarette.core.settings import Json
from collarette.core.validation import (
    clustering,
    comparisons,
    findings,
    matchers,
    performance,
    report,
    score_files,
)
from collarette.core.validation.acquisition import Measures
from collarette.core.validation.comparisons import Agreement, Pairs
from collarette.core.validation.findings import Examined, Findings, Names
from collarette.core.validation.report import page
from collarette.core.validation.report.pictures import Album
from collarette.core.validation.roster import GROUPS
from collarette.core.validation.rows import join, take
from collarette.core.validation.settings import Validate
from collarette.core.validation.tally import Scores, Tally
from collarette.worker.archives import seal
from collarette.worker.collections import survey_of, uploads_of
from collarette.worker.kinds.validate.sets import DATABASE, REFERENCE, Set
from collarette.worker.task import Task


def finish(task: Task[Validate]) -> Json:
    """The result names uploaded eyes. The archive does so only if the request asks."""
    sets = [Set(task, name) for name in (DATABASE, REFERENCE) if name in task.job.used]
    found = _gather(task, sets)
    figures = findings.figures(found)
    uploaded = [task.job.used[each.name].kind != "synthesize" for each in sets]
    figures["private"] = task.job.request.show_eyes and any(uploaded)
    real = [_names(each) for each in sets]
    public = [
        dataclasses.replace(names, hidden=hide and not figures["private"], aliases={})
        for names, hide in zip(real, uploaded, strict=True)
    ]
    passed_on = findings.named(found, figures, *public)
    albums = [_album(*each, found) for each in zip(sets, public, strict=True)]
    with seal(task) as archive:
        archive.add("report.html", page.render(found, passed_on, *zip(public, albums, strict=True)))
        archive.add("report.json", json.dumps(passed_on, indent=2, allow_nan=False))
        archive.add("README.txt", (resources.files(report) / "README.txt").read_bytes())
        for name, data in _score_files(found):
            archive.add(name, data)
    aliases = {alias: name for names in public for alias, name in names.aliases.items()}
    return findings.named(found, figures, *real) | sets[0].planned["upload"] | {"aliases": aliases}


def _gather(task: Task[Validate], sets: list[Set]) -> Findings:
    request, threshold = task.job.request, task.plan().data.get("leak_threshold")
    database, *reference = map(_examine, sets)
    leaks = join([Pairs.none(), *sets[0].load("leaks", "nearest", Pairs)])
    return Findings(
        settings=request,
        database=database,
        reference=next(iter(reference), None),
        leaks=comparisons.by_identity(leaks, database.roster, threshold or 0),
        leak_threshold=threshold,
        textures=_textures(task),
        own_textures="textures" in task.job.used,
    )


def _examine(this: Set) -> Examined:
    def measures(name: str) -> Measures | None:
        parts = list(this.load("encode", name, Measures))
        return join(parts) if parts else None

    def furthest_first(parts: Iterable[Pairs]) -> Pairs:
        pairs = join([Pairs.none(), *parts])
        return take(pairs, np.argsort(-pairs.distance, kind="stable"))

    threshold, groups = this.planned["threshold"], min(GROUPS, this.roster.labelled)
    stated = {"gabor": this.task.job.request.threshold or threshold}
    scores, summaries = {}, {}
    for name, step in matchers.STEPS.items():
        tallies = (this.load(stage, name, Tally) for stage in ("labels", "impostors"))
        gathered = Scores.gather(itertools.chain(*tallies), step)
        scores[name] = gathered.pooled()
        summaries[name] = performance.summarize(gathered, groups, stated.get(name))
    learnt = this.outputs("learn")[0].data
    summaries["gabor"]["degrees_of_freedom"] = learnt.get("degrees_of_freedom")
    nearest = Pairs.none()
    for pairs in this.load("impostors", "nearest", Pairs):
        nearest = comparisons.by_labels(join([nearest, pairs]), this.roster, threshold)
    agreements = list(this.load("labels", "agreement", Agreement))
    return Examined(
        roster=this.roster,
        keep=this.planned["keep"],
        failed=dict(sorted(this.failed().items())),
        quality=measures("quality"),
        errors=measures("errors"),
        texture=measures("texture"),
        scores=scores,
        matchers=summaries,
        recognizer=learnt["result"],
        strays=furthest_first(each.strays for each in agreements),
        worst=furthest_first(each.worst for each in agreements),
        nearest=nearest,
        threshold=threshold,
    )


def _textures(task: Task[Validate]) -> clustering.Features:
    contrast = task.job.request.contrast
    if not (job := task.job.used.get("textures")):
        pictures = clustering.built_in_textures()
        return clustering.non_iris(pictures, len(pictures), contrast)
    uploads, items = uploads_of(job), survey_of(job).items
    items = items[:: -(-len(items) // clustering.TEXTURES)]

    def read(item: Item) -> Grey:
        try:
            return read_image(uploads, item)
        except InputError as error:
            raise InputError(f"{item.name}: {error}", "textures") from error

    return clustering.non_iris(map(read, items), len(items), contrast)


def _names(this: Set) -> Names:
    @functools.cache
    def real(image: int) -> tuple[str, str]:
        item = this.item(image)
        return item.identity, item.name

    return Names(this.roster, real, prefix="reference " if this.name == REFERENCE else "")


def _album(this: Set, names: Names, found: Findings) -> Album:
    """A synthetic eye that matches the reference shows a real iris, so it is hidden as well."""
    secret = this.name == DATABASE and not found.settings.show_eyes
    leaked = set(this.roster.identity(found.leaked.first).tolist() if secret else ())

    @functools.lru_cache(maxsize=2)
    def look(image: int) -> Eye | Grey | None:
        item, pixels = this.item(image), None
        try:
            pixels = read_image(this.uploads, item)
            return this.eye(item, pixels)
        except InputError:
            return pixels

    return Album(
        look, lambda image: names.hidden or int(this.roster.identity(np.array(image))) in leaked
    )


def _score_files(found: Findings) -> Iterator[tuple[str, bytes]]:
    for folder, examined in (("scores", found.database), ("scores/reference", found.reference)):
        for matcher, scores in examined.scores.items() if examined else ():
            for name, data in score_files.render(scores).items():
                yield f"{folder}/{matcher}/{name}", data
