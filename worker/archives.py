"""A job's zip in storage: each shard writes a part, and the finish joins them."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any

from collarette.core.archive.parts import Archive, PartWriter, join, part_writer
from collarette.worker.storage import Folder
from collarette.worker.task import Task

_PART, _DIRECTORY, _INDEX, _PIECES = "part", "directory", "index", "pieces.json"


@contextlib.contextmanager
def part(task: Task[Any]) -> Iterator[PartWriter]:
    """Write this task's part of the archive."""
    with task.folder.writer(_PART) as file, part_writer(file) as writer:
        yield writer


@contextlib.contextmanager
def seal(task: Task[Any], *stages: str) -> Iterator[PartWriter]:
    """Write the files that lead the archive, then join them to the parts of `stages`."""
    with part(task) as writer:
        yield writer
    folders = [task.folder, *(output.folder for stage in stages for output in task.outputs(stage))]

    def parts() -> Iterator[Any]:
        for folder in folders:
            task.advance(0)
            yield folder.open(_PART)

    with task.folder.writer(_DIRECTORY) as directory:
        sizes, index = join(parts(), directory)
        sizes.append(directory.tell())
    keys = [*(folder.key(_PART) for folder in folders), task.folder.key(_DIRECTORY)]
    task.folder.write(_INDEX, index)
    task.folder.write(_PIECES, json.dumps(dict(zip(keys, sizes, strict=True))).encode())


def pieces(folder: Folder) -> dict[str, int]:
    """The stored files that make up the archive, in order, and how many bytes of each it takes."""
    return json.loads(folder.read(_PIECES))


def open_archive(folder: Folder) -> Archive:
    """The archive that a finish sealed in `folder`."""
    root = Folder(folder.store)
    spans = [root.span(key, size) for key, size in pieces(folder).items()]
    return Archive(spans, folder.span(_INDEX))
