"""The shards. Each loads what earlier ones stored, and stores arrays for the later ones."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from collarette.core import localization
from collarette.core.collection import Item, read_image, read_truth
from collarette.core.errors import InputError, NoIrisError
from collarette.core.settings import Json
from collarette.core.validation import acquisition, comparisons, matchers, recognizer
from collarette.core.validation.acquisition import Records
from collarette.core.validation.matchers import Templates
from collarette.core.validation.recognizer import Recognizer
from collarette.core.validation.rows import join, take
from collarette.core.validation.settings import Validate
from collarette.worker.kinds.validate.sets import Set, Shard
from collarette.worker.task import Task

TRUTH_SAMPLE = 2000
"""Most images whose boundaries are held against the truth. Each costs the reading of a mask."""
UNREADABLE = "the file cannot be read as an image"  # a decoder's own words might hold its name


def encode(task: Task[Validate]) -> Json:
    """Localize some images, and keep what the later stages need of each."""
    shard = Shard.of(task, "encode")
    this = Set(task, shard.set)
    textured = this.roster.sample(task.job.request.texture_sample)
    checked = this.roster.sample(TRUTH_SAMPLE)
    rows, failed = defaultdict(list), defaultdict(list)
    for image, item in zip(shard.images, this.items(shard.images), strict=True):
        try:
            for name, row in _acquire(this, image, item, image in textured, image in checked):
                rows[name].append(row)
        except InputError as error:
            failed[str(error) if isinstance(error, NoIrisError) else UNREADABLE].append(image)
        task.advance(1)
    return shard.save(task, **{name: join(each) for name, each in rows.items()}) | {
        "failed": dict(failed)
    }


def learn(task: Task[Validate]) -> Json:
    """Train and test Cui's recognizer on a set's first identities, which are a random sample."""
    shard, request = Shard.of(task, "learn"), task.job.request
    this = Set(task, shard.set)
    records = recognizer.choose(this.load("encode", "records", Records), this.roster)
    if records is None:
        return shard.save(task) | {"result": {"reason": "No image showed an iris."}}
    learnt, result = recognizer.learn(
        matchers.vectors(records),
        records.images,
        this.roster.identity(records.images),
        request.components,
        request.training_images,
    )
    freedom = matchers.degrees_of_freedom(records, this.roster)
    return shard.save(task, recognizer=learnt) | {"result": result, "degrees_of_freedom": freedom}


def labels(task: Task[Validate]) -> Json:
    """Compare the images within some labels, and keep those that go on to meet other labels."""
    shard = Shard.of(task, "labels")
    this = Set(task, shard.set)
    parts = this.rows("encode", "records", Records, shard.images)
    if not parts:
        return shard.save(task)
    templates = matchers.prepare(join(parts), next(this.load("learn", "recognizer", Recognizer)))
    tallies, agreement = comparisons.within(templates, this.roster, this.planned["keep"])
    kept = take(templates, np.isin(templates.images, agreement.kept))
    return shard.save(task, templates=kept, agreement=agreement, **tallies)


def impostors(task: Task[Validate]) -> Json:
    """Compare one band of labels with another."""
    shard = Shard.of(task, "impostors")
    this = Set(task, shard.set)
    labelled = this.roster.starts[this.roster.labelled]
    sides = []
    for images in (shard.images, shard.others):
        parts = this.load("labels", "templates", Templates, images)
        sides.append([take(part, part.images < labelled) for part in parts])
    if not all(any(len(part.images) for part in side) for side in sides):
        return shard.save(task)
    probes, gallery = map(join, sides)
    tallies, nearest = comparisons.across(probes, gallery, this.roster, this.planned["threshold"])
    return shard.save(task, nearest=nearest, **tallies)


def _acquire(
    this: Set, image: int, item: Item, textured: bool, checked: bool
) -> Iterator[tuple[str, Any]]:
    request = this.task.job.request
    eye = this.eye(item, read_image(this.uploads, item))
    strip = localization.unwrap(eye)
    yield "records", acquisition.record(image, strip, request.enhanced)
    yield "quality", acquisition.quality(image, eye)
    if textured:
        yield "texture", acquisition.texture(image, strip, request.contrast)
    if checked and not this.by_truth and (truth := read_truth(this.uploads, item, eye.image)):
        yield "errors", acquisition.errors(image, eye, truth)
