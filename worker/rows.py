"""Rows of JSON that shards store for their finish, when they are too many for the database."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from collarette.core.settings import Json
from collarette.worker.task import Task

_FILE = "rows.json"


def store(task: Task[Any], rows: Sequence[Json]) -> None:
    """Store a shard's rows."""
    task.folder.write(_FILE, json.dumps(rows).encode())


def stored(task: Task[Any], stage: str) -> Iterator[Json]:
    """The rows of a stage's shards, in order. One shard's are in memory at a time."""
    for output in task.outputs(stage):
        task.advance(0)
        yield from json.loads(output.folder.read(_FILE))
