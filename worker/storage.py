"""Files of jobs, on a disk or in an S3-compatible store."""

import contextlib
import io
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import obstore
from obstore.store import LocalStore, ObjectStore

from collarette.core.archive.spans import Span, SpanReader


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

    def write(self, name: str, data: bytes | IO[bytes]) -> None:
        """Store a file whole, or not at all."""
        obstore.put(self.store, self.key(name), data)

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
        return io.BufferedReader(SpanReader([self.span(name)]), 2**16)

    @contextlib.contextmanager
    def writer(self, name: str) -> Iterator[IO[bytes]]:
        """A stream for a file of any size, which is stored when the block ends without error."""
        with tempfile.SpooledTemporaryFile(32 * 2**20) as spool:
            yield spool
            spool.seek(0)
            self.write(name, spool)

    def erase(self) -> None:
        """Delete everything under the prefix."""
        if isinstance(self.store, LocalStore):
            with contextlib.suppress(FileNotFoundError):
                shutil.rmtree(Path(self.store.prefix or "/", self.prefix))
            return
        for batch in obstore.list(self.store, self.prefix, chunk_size=1000):
            obstore.delete(self.store, [entry["path"] for entry in batch])
