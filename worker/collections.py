"""The images behind a job, and how a plan hands them to its shards."""

import csv
import dataclasses
import io
import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from pydantic import TypeAdapter

from collarette.core.archive import layout, table
from collarette.core.archive.parts import Archive
from collarette.core.archive.spans import Span
from collarette.core.collection import Item, Survey, Upload, survey
from collarette.core.collection.items import listed_items
from collarette.worker.archives import open_archive
from collarette.worker.storage import Folder
from collarette.worker.task import Finished

_ITEM = TypeAdapter(Item)
_SHARD_IMAGES, _SHARD_BYTES = 96, 16 * 2**20
_FEWEST_IMAGES, _SHARDS_WANTED = 16, 16  # a small job is spread over the workers, but not thinly


def uploads_of(job: Finished) -> Sequence[Upload]:
    """The files that hold the images of a localize or synthesize job."""
    if job.kind == "synthesize":
        return [Upload("database.zip", open_archive(job.output.folder).open)]
    return job.uploads


def survey_of(job: Finished) -> Survey:
    """The labelled images of a localize or synthesize job, to be read from `uploads_of(job)`."""
    return Survey(list(drawn_items(job)), []) if job.kind == "synthesize" else survey(job.uploads)


def drawn_items(job: Finished) -> Iterator[Item]:
    """The images of a synthesize job one at a time, as there can be millions."""
    archive = open_for_many_reads(job)
    return listed_items(rows_of(archive), archive.locate, synthetic=True)


def rows_of(archive: Archive) -> Iterator[dict[str, str]]:
    """The rows of an archive's `eyes.csv`."""
    text = io.TextIOWrapper(archive.member(layout.TABLE).open(), "utf-8", newline="")
    for row in csv.DictReader(text):
        yield row | {column: table.unescape(row[column]) for column in ("image", "identity")}


def store_items(folder: Folder, name: str, items: Iterable[Item]) -> None:
    """Store items so that each shard can read its own without the rest."""
    with folder.writer(name) as file:
        ends = itertools.accumulate(file.write(_ITEM.dump_json(item) + b"\n") for item in items)
        offsets = np.array([0, *ends], "<i8")
    folder.write(f"{name}.offsets", offsets.tobytes())


def load_items(folder: Folder, name: str, numbers: range) -> list[Item]:
    """A run of the items that `store_items` stored."""
    if not numbers:
        return []
    stored = folder.span(f"{name}.offsets").read(8 * numbers.start, 8 * numbers.stop + 8)
    offsets = np.frombuffer(stored, "<i8")
    lines = folder.span(name).read(int(offsets[0]), int(offsets[-1])).splitlines()
    return [_ITEM.validate_json(line) for line in lines]


def shards_of(items: Sequence[Item]) -> list[range]:
    """Runs of items that take under a second to localize: fewer where the files are large."""
    most = min(_SHARD_IMAGES, max(_FEWEST_IMAGES, len(items) // _SHARDS_WANTED))
    shards, start, size = [], 0, 0
    for stop, item in enumerate(items, 1):
        size += item.member.size
        if stop - start == most or size >= _SHARD_BYTES or stop == len(items):
            shards.append(range(start, stop))
            start, size = stop, 0
    return shards


def open_for_many_reads(job: Finished) -> Archive:
    """A job's archive, with its index in memory."""
    archive = open_archive(job.output.folder)
    return dataclasses.replace(archive, index=Span.of(archive.index.open().read()))
