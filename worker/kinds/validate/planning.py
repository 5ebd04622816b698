"""Lists both sets and fixes every shard."""

import itertools
import json
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from collarette.core import arrays
from collarette.core.collection import Item
from collarette.core.errors import InputError, LimitError
from collarette.core.settings import Json
from collarette.core.validation import comparisons, schedule
from collarette.core.validation.roster import Roster, enrol
from collarette.core.validation.schedule import Schedule
from collarette.core.validation.settings import Validate
from collarette.worker.collections import drawn_items, store_items, survey_of
from collarette.worker.kinds.validate.sets import DATABASE, REFERENCE, Shard
from collarette.worker.storage import Folder
from collarette.worker.task import Finished, Job, Plan, Task, split

_ENCODED = 100  # images in one shard
_VIEWED = 250  # localizations in one shard of views
_SEARCHED = 3_000_000  # comparisons in one shard of the leak search
_PAIRS_AN_IMAGE = 6000  # compared in the time of one image, so that progress runs evenly
_BYTES_AN_IMAGE = 5000
_OTHER_BYTES = 200 * 2**20  # templates, tallies and the archive, at the default `all_pairs_up_to`

Work = dict[str, list[tuple[Shard, int]]]
"""Each stage's shards, with the items of progress that each counts for."""


def check(job: Job[Validate]) -> int:
    """About how many bytes the job will store."""
    images = sum(used.output.data.get("images", 0) for used in job.used.values())
    return _OTHER_BYTES + _BYTES_AN_IMAGE * images


def plan(task: Task[Validate]) -> Plan:
    """Store each set's roster and items, and divide the work."""
    work: Work = defaultdict(list)
    data: Json = {}
    schedules: dict[str, Schedule] = {}
    for name in (name for name in (DATABASE, REFERENCE) if name in task.job.used):
        roster, summary = _enrol(task, name)
        schedules[name] = divided = schedule.divide(roster, task.job.request.all_pairs_up_to)
        threshold = schedule.duplicate_threshold(divided)
        data[name] = {"upload": summary, "keep": divided.keep, "threshold": threshold}
        _add_set(work, name, roster, divided)
        if REFERENCE in task.job.used:
            _add_views(work, name, divided)
    if REFERENCE in schedules:
        data["leak_threshold"] = schedule.leak_threshold(*schedules.values())
        _add_leaks(work, *schedules.values())
    shards = {}
    for stage, listed in work.items():
        edges = [0, *itertools.accumulate(max(weight, 1) for _, weight in listed)]
        shards[stage] = [range(*ends) for ends in itertools.pairwise(edges)]
        by_start = {start: shard for start, (shard, _) in zip(edges, listed, strict=False)}
        task.folder.write(stage, json.dumps(by_start).encode())
    return Plan(shards, data)


def _enrol(task: Task[Validate], name: str) -> tuple[Roster, Json]:
    """Store a set's items in the roster's order. Returns also what to say of its upload."""
    job, folder = task.job.used[name], task.folder / name
    if job.kind == "synthesize":
        roster, summary = _enrol_drawn(job, folder), {}
    else:
        found = survey_of(job)
        truthless = not any(item.truth for item in found.items)
        if name == DATABASE and task.job.request.ground_truth and truthless:
            raise InputError("only a synthetic database has ground truth", "ground_truth")
        (roster, order), summary = enrol([item.identity for item in found.items]), found.summary()
        store_items(folder, "items", (found.items[at] for at in order.tolist()))
    if roster.identities > schedule.IDENTITIES:
        raise LimitError(f"the {name} has more than {schedule.IDENTITIES:,} identities", name)
    folder.write("roster", arrays.pack(roster))
    return roster, summary


def _enrol_drawn(job: Finished, folder: Folder) -> Roster:
    """Drawn identities come whole and in a random order, so their items need not be in memory."""
    counts: Counter[str] = Counter()

    def counted() -> Iterator[Item]:
        for item in drawn_items(job):
            counts[item.identity] += 1
            yield item

    store_items(folder, "items", counted())
    return Roster(np.cumsum([0, *counts.values()]), len(counts))


def _add_set(work: Work, name: str, roster: Roster, divided: Schedule) -> None:
    for images in split(roster.images, _ENCODED):
        work["encode"].append((Shard(name, images.start, images.stop), len(images)))
    work["learn"].append((Shard(name, 0, roster.images), min(roster.images, 1000) // 20))
    for piece in divided.pieces:
        work["labels"].append((Shard(name, *piece[:2]), (piece.stop - piece.start) // 20))
    labelled = [band for band in divided.bands if band.start < roster.starts[roster.labelled]]
    for a, b in itertools.combinations_with_replacement(labelled, 2):
        work["impostors"].append((Shard(name, *a[:2], *b[:2]), a.kept * b.kept // _PAIRS_AN_IMAGE))


def _add_views(work: Work, name: str, divided: Schedule) -> None:
    for piece in divided.pieces:
        images = piece.stop - piece.start
        localized = piece.blocks * (comparisons.QUARTERS if name == DATABASE else 1)
        parts = split(images, max(images * _VIEWED // localized, 1))
        for part in parts:
            shard = Shard(name, piece.start + part.start, piece.start + part.stop)
            work["views"].append((shard, localized // len(parts)))


def _add_leaks(work: Work, database: Schedule, reference: Schedule) -> None:
    for a, b in itertools.product(database.bands, reference.bands):
        pairs = schedule.leak_pairs(a, b)
        parts = split(a.stop - a.start, max((a.stop - a.start) * _SEARCHED // pairs, 1))
        for part in parts:
            shard = Shard(DATABASE, a.start + part.start, a.start + part.stop, *b[:2])
            work["leaks"].append((shard, pairs // len(parts) // _PAIRS_AN_IMAGE))
