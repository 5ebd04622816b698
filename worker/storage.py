"""Files of jobs, on a disk or in an S3-compatible store."""

import contextlib
import errno
import functools
import math
import os
import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import obstore
from obstore.store import LocalStore, ObjectStore

from collarette.core.archive.spans import Span

_SPOOL_BYTES = 32 * 2**20  # a larger file on its way to S3 waits in the temporary folder
_MOST_PARTS = 9000  # S3 allows 10,000 to a file
_FLUSHERS = ThreadPoolExecutor(12)  # a disk answers flushes that come together as one


@dataclass(frozen=True)
class Folder:
    """The files under one prefix of a store. Names come from the code, never from users."""

    store: ObjectStore = field(hash=False)
    prefix: str = ""

    @classmethod
    def local(cls, path: Path) -> "Folder":
        """A folder on this machine's disk, made if it is missing."""
        return cls(LocalStore(path, mkdir=True))

    def __truediv__(self, name: str) -> "Folder":
        return Folder(self.store, self.key(name))

    def key(self, name: str) -> str:
        """The path of a file from the root of the store."""
        return f"{self.prefix}/{name}" if self.prefix else name

    def write(self, name: str, data: bytes) -> None:
        """Store a file whole, or not at all."""
        with self.writer(name) as file:
            file.write(data)

    def read(self, name: str) -> bytes:
        """The whole of a file."""
        return bytes(obstore.get(self.store, self.key(name)).bytes())

    def span(self, name: str, size: int | None = None) -> Span:
        """A file, or its first `size` bytes, to be read by range."""
        key = self.key(name)
        return Span(
            obstore.head(self.store, key)["size"] if size is None else size,
            lambda start, end: bytes(obstore.get_range(self.store, key, start=start, end=end)),
        )

    def open(self, name: str) -> IO[bytes]:
        """A file as a seekable stream."""
        return self.span(name).open()

    @contextlib.contextmanager
    def writer(self, name: str) -> Iterator[IO[bytes]]:
        """A stream for a file of any size, which is stored when the block ends without error."""
        if self._path is None:
            with tempfile.SpooledTemporaryFile(_SPOOL_BYTES) as spool:
                yield spool
                size = spool.seek(0, os.SEEK_END)
                spool.seek(0)
                part = max(_SPOOL_BYTES // 4, size // _MOST_PARTS + 1)
                obstore.put(self.store, self.key(name), spool, chunk_size=part, max_concurrency=4)
            return
        path = self._path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{path.name}.partial")
        try:
            with partial.open("w+b") as file:
                yield file
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def sync(self) -> None:
        """Make the files under the prefix outlive a power cut. On S3 they already do."""
        if self._path is None or not self._path.exists() or os.name == "nt":
            return
        parents = self._path.parents[: self.prefix.count("/") + 1]
        list(_FLUSHERS.map(_flush, (*self._path.rglob("*"), self._path, *parents)))

    def erase(self) -> None:
        """Delete everything under the prefix. Others may be deleting it, or writing, as well."""
        if self._path is None:
            for batch in obstore.list(self.store, self.prefix, chunk_size=1000):
                obstore.delete(self.store, [entry["path"] for entry in batch])
            return
        while self._path.exists():
            try:
                shutil.rmtree(self._path)
            except OSError as error:
                if error.errno not in (errno.ENOENT, errno.ENOTEMPTY):
                    raise

    def probe(self) -> None:
        """Raise if the store is out of reach."""
        obstore.list_with_delimiter(self.store, self.prefix or None)

    def free_bytes(self) -> float:
        """The room left on the disk, which is infinite on S3."""
        if not isinstance(self.store, LocalStore):
            return math.inf
        return shutil.disk_usage(self.store.prefix or "/").free

    @functools.cached_property
    def _path(self) -> Path | None:
        if not isinstance(self.store, LocalStore):
            return None
        return Path(self.store.prefix or "/", self.prefix)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
