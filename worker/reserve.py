"""Room that is kept for SQLite on a disk that something else fills.

Failing or deleting a job frees its files, but only after a commit, which itself needs room.
"""

import os
import shutil
import sqlite3
from pathlib import Path

import sqlalchemy as sa

_BYTES = 4 * 2**20  # a thousand pages: as much as SQLite's log holds between checkpoints


def keep(engine: sa.Engine) -> None:
    """Set the room aside, if it is not already and the disk can spare it."""
    if engine.dialect.name != "sqlite" or (path := _path(engine)).exists():
        return
    if shutil.disk_usage(path.parent).free > 4 * _BYTES:
        path.write_bytes(os.urandom(_BYTES))  # a disk might compress zeros


def spend_if_full(failure: sa.engine.ExceptionContext) -> None:
    """Give the room up after a write that failed for lack of it, so that the next succeeds."""
    code = getattr(failure.original_exception, "sqlite_errorcode", 0) & 0xFF
    if failure.engine and code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        _path(failure.engine).unlink(missing_ok=True)


def _path(engine: sa.Engine) -> Path:
    return Path(f"{engine.url.database}-reserve")
