"""The shards of the leak search, which sees through a copy's being turned or mirrored."""

import contextlib
from collections.abc import Iterator

import numpy as np

from collarette.core import localization, matching
from collarette.core.collection import Item, read_image
from collarette.core.errors import InputError, NoIrisError
from collarette.core.eye import Strip
from collarette.core.settings import Json
from collarette.core.validation import comparisons
from collarette.core.validation.comparisons import Agreement, Gallery
from collarette.core.validation.rows import join
from collarette.core.validation.settings import Validate
from collarette.worker.kinds.validate.sets import DATABASE, REFERENCE, Set, Shard
from collarette.worker.task import Task


def views(task: Task[Validate]) -> Json:
    """Encode the images that are searched round the whole circle, in each of their views."""
    shard = Shard.of(task, "views")
    this = Set(task, shard.set)
    images, codes = [], []
    for image in _chosen(this, shard):
        with contextlib.suppress(InputError):  # the file is already listed as unreadable
            for strip in _strips(this, this.item(image)):
                images.append(image)
                codes.append(matching.encode(strip))
        task.advance(0)
    if not images:
        return shard.save(task)
    return shard.save(task, views=Gallery(np.array(images), matching.stack(codes)))


def search(task: Task[Validate]) -> Json:
    """Search one band of the reference for some images of the database."""
    shard = Shard.of(task, "leaks")
    ours, theirs = Set(task, DATABASE), Set(task, REFERENCE)
    found = []
    for stage, name in (("labels", "templates"), ("views", "views")):
        probes = ours.rows(stage, name, Gallery, shard.images)
        gallery = theirs.rows(stage, name, Gallery, shard.others)
        if probes and gallery:
            found.append(comparisons.search(join(probes), join(gallery), stage == "views"))
    if not found:
        return shard.save(task)
    threshold = task.plan().data["leak_threshold"]
    return shard.save(task, nearest=comparisons.by_identity(join(found), ours.roster, threshold))


def _chosen(this: Set, shard: Shard) -> list[int]:
    """Each label's best image, and in the database every image that the best does not stand for."""
    thorough = this.name == DATABASE
    chosen = set(this.failed(shard.images) if thorough else ())
    for agreement in this.load("labels", "agreement", Agreement, shard.images):
        chosen.update(agreement.best.tolist(), agreement.strays.first.tolist() if thorough else ())
    return [image for image in shard.images if image in chosen]


def _strips(this: Set, item: Item) -> Iterator[Strip]:
    """The image as it is, and then a reference eye mirrored, or a database's turned.

    An eye on its side gets wrong boundaries or none, but one quarter turn is nearly upright.
    """
    pixels = read_image(this.uploads, item)
    with contextlib.suppress(NoIrisError):
        yield (strip := localization.unwrap(this.eye(item, pixels)))
        if this.name == REFERENCE:
            yield Strip(strip.pixels[:, ::-1].copy(), strip.mask[:, ::-1].copy())
    for quarters in range(1, comparisons.QUARTERS) if this.name == DATABASE else ():
        with contextlib.suppress(NoIrisError):
            yield localization.unwrap(localization.localize(np.rot90(pixels, quarters).copy()))
