"""The stage that enrols images. Its archive names nobody, so it outlives any user's deletion."""

import itertools
from collections import Counter
from collections.abc import Sequence

from collarette.core import analysis
from collarette.core.archive import table
from collarette.core.archive.parts import PartWriter
from collarette.core.collection import Item, read_image
from collarette.core.errors import InputError, LimitError
from collarette.core.settings import Json
from collarette.worker.collections import load_items, store_items
from collarette.worker.database import reading
from collarette.worker.kinds.requests import Analyze
from collarette.worker.rows import store, stored
from collarette.worker.task import Job, Task
from collarette.worker.users import enrolment, names, records

_ITEMS = "by-user"
_SHARD_IMAGES = 48  # about a second; one user's images are never split
_BYTES_EACH = 45_000
_LISTED = 1000  # refusals in the result

README = """\
An enrolment by Collarette. The users are at /users; this archive holds nothing about them.

enrolment.csv has a row for each image, numbered from 1 in order of identity and then of path, with
its outcome. The job's result names the images that were refused.
"""


def check(job: Job[Analyze], items: Sequence[Item]) -> int:
    records.database_of(job)
    most = max(Counter(_user(job, item) for item in items if _user(job, item)).values(), default=0)
    if not most:
        raise InputError(
            "`enroll` needs labelled images: a folder for each eye, or `user` for one eye", "files"
        )
    if most > enrolment.MOST_IMAGES:
        raise LimitError(
            f"a user holds at most {enrolment.MOST_IMAGES} images, not {most}", "files"
        )
    return len(items) * _BYTES_EACH


def plan(task: Task[Analyze], items: Sequence[Item]) -> list[range]:
    ordered = sorted(items, key=lambda item: _user(task.job, item))
    store_items(task.folder, _ITEMS, ordered)
    cuts = [0]
    for number, (before, item) in enumerate(itertools.pairwise(ordered), 1):
        user = _user(task.job, item)
        if number - cuts[-1] >= _SHARD_IMAGES and (not user or user != _user(task.job, before)):
            cuts.append(number)
    return [range(*ends) for ends in itertools.pairwise([*cuts, len(ordered)])]


def shard(task: Task[Analyze]) -> Json:
    items = load_items(task.plan().folder, _ITEMS, task.items)
    rows: list[Json] = []
    for user, group in itertools.groupby(items, lambda item: _user(task.job, item)):
        place, theirs = task.items.start + len(rows), list(group)
        name, statuses = _enrol(task, user, theirs, place)
        rows += [
            {"place": place, "user": name, "image": item.name, "reason": status}
            for item, status in zip(theirs, statuses, strict=True)
        ]
    store(task, rows)
    return {}


def finish(task: Task[Analyze], stage: str, zip_: PartWriter) -> Json:
    with reading(records.database_of(task.job)) as connection:
        deleted = records.deleted_places(connection, task.job.id)
    statuses, places, refusals = [], set(), list[Json]()
    for row in stored(task, stage):
        statuses.append(row["reason"])
        place = row.pop("place")
        if row["reason"] in (enrolment.ENROLLED, enrolment.KNOWN):
            places.add(place)
        elif place not in deleted and len(refusals) < _LISTED:
            refusals.append(row)
    if refusals and not places:
        first = refusals[0]
        which = f"{first['image']}: " if task.job.request.user else ""
        raise InputError(f"no image was enrolled ({which}{first['reason']})", "files")
    zip_.add("enrolment.csv", table.write([("number", "status"), *enumerate(statuses, 1)]))
    enrolled, known = statuses.count(enrolment.ENROLLED), statuses.count(enrolment.KNOWN)
    refused = len(statuses) - enrolled - known
    counts = {"users": len(places), "enrolled": enrolled, "known": known, "refused": refused}
    summary = {"ok": enrolled + known, "failed": refused, "structures": []}
    return summary | {"enrolment": counts | {"refusals": refusals}}


def _user(job: Job[Analyze], item: Item) -> str:
    return job.request.user or item.identity


def _enrol(task: Task[Analyze], user: str, items: list[Item], place: int) -> tuple[str, list[str]]:
    """The user's name as it is stored, and each image's outcome."""
    job = task.job
    try:
        name = names.canonical(user)
    except ValueError as error:
        task.advance(len(items))
        return "", [str(error) if user else "the image has no identity"] * len(items)
    strips, statuses = {}, {}
    for number, item in enumerate(items):
        try:
            strips[number] = analysis.strip_of(read_image(job.uploads, item), job.request.read_as)
        except InputError as error:
            statuses[number] = str(error)
        task.advance(1)
    engine, offered = records.database_of(job), list(strips.values())
    outcomes = enrolment.enrol(engine, job.owner, name, offered, (job.id, place))
    statuses |= dict(zip(strips, outcomes, strict=True))
    return name, [statuses[number] for number in range(len(items))]
