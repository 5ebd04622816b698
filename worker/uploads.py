"""A job's uploaded files, stored end to end as one file, so that many cost no more than one."""

import functools
import itertools
from collections.abc import Sequence
from typing import IO

from collarette.core.archive.spans import Span
from collarette.core.collection.members import Upload
from collarette.worker.storage import Folder

UPLOADS = "uploads"
FILE = "all"

Listing = Sequence[tuple[str, int]]
"""The name and size of each file, in the order stored."""


def stored(job_folder: Folder, listing: Listing) -> list[Upload]:
    """The uploads in a job's folder."""
    starts = [0, *itertools.accumulate(size for _, size in listing)]
    whole = (job_folder / UPLOADS).span(FILE, starts[-1])
    return [
        Upload(name, functools.partial(_open, whole, start, size))
        for (name, size), start in zip(listing, starts, strict=False)
    ]


def _open(whole: Span, offset: int, size: int) -> IO[bytes]:
    return Span(size, lambda start, end: whole.read(offset + start, offset + end)).open()
