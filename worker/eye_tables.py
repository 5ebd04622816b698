"""`eyes.csv` across shards: each writes its rows, and the finish puts them under one header."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from collarette.core.archive import layout, table
from collarette.core.archive.parts import PartWriter
from collarette.worker.task import Task

_ROWS = "rows.csv"


def add_pictures(zip_: PartWriter, stem: str, pictures: Mapping[str, bytes]) -> dict[str, str]:
    """Add PNG files by column, each in its column's folder. Returns their paths by column."""
    return {
        column: zip_.add(f"{layout.FOLDERS[column]}/{stem}.png", data)
        for column, data in pictures.items()
    }


def store_rows(task: Task[Any], columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Store a shard's rows. Columns that a row lacks are left empty."""
    task.folder.write(_ROWS, table.write(map(row.get, columns) for row in rows))


def add_table(task: Task[Any], stage: str, columns: Sequence[str], zip_: PartWriter) -> None:
    """Add the rows that the shards of a stage stored."""
    rows = (output.folder.read(_ROWS) for output in task.outputs(stage))
    zip_.add(layout.TABLE, itertools.chain([table.write([columns])], rows))
