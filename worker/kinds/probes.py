"""What verify and identify share. A probe's strip and detail are only ever held in memory."""

import json
from collections.abc import Callable
from typing import Any

from collarette.core import analysis
from collarette.core.collection import check_usable, read_image, survey
from collarette.core.errors import InputError, LimitError
from collarette.core.settings import Json
from collarette.worker.archives import seal
from collarette.worker.collections import load_items, store_items
from collarette.worker.task import Job, Plan, Task, split

STAGE = "match"

_MOST_IMAGES = 1000  # the result lists them all
_SHARD_IMAGES = 8


def check(job: Job[Any]) -> int:
    count = len(check_usable(job.uploads).items)
    if count > _MOST_IMAGES:
        raise LimitError(f"one request takes {_MOST_IMAGES:,} images, not {count:,}", "files")
    return 0


def plan(task: Task[Any]) -> Plan:
    items = survey(task.job.uploads).items
    store_items(task.folder, "items", items)
    return Plan({STAGE: split(len(items), _SHARD_IMAGES)}, {"images": len(items)})


def rate_each(task: Task[Any]) -> float:
    """The false match rate of one image: each is another chance for a stranger."""
    return task.job.request.false_match_rate / task.plan().data["images"]


def answer_each(task: Task[Any], answer: Callable[[analysis.Detail], Json]) -> list[Json]:
    """A row for each image of a shard: its answer, or why it has none."""
    rows = []
    for item in load_items(task.plan().folder, "items", task.items):
        try:
            probe = analysis.detail_of(analysis.strip_of(read_image(task.job.uploads, item)))
        except InputError as error:
            rows.append({"image": item.name, "status": str(error)})
        else:
            rows.append({"image": item.name, "status": "ok"} | answer(probe))
        task.advance(1)
    return rows


def rows_of(task: Task[Any]) -> list[Json]:
    """Every image's row. Raises if none was answered, as "no match" would then be untrue."""
    rows = [row for output in task.outputs(STAGE) for row in output.data["images"]]
    if not any(row["status"] == "ok" for row in rows):
        raise InputError(f"no image can be matched (the first: {rows[0]['status']})", "files")
    return rows


def seal_with(task: Task[Any], summary: Json) -> None:
    """Write the job's archive, which must name no user."""
    with seal(task) as zip_:
        zip_.add("README.txt", "summary.json sums up the answer. The job's result has it all.\n")
        zip_.add("summary.json", json.dumps(summary, indent=2))
