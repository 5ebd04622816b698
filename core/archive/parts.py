"""Joins small zips into one ordinary zip without copying them.

A zip is its entries followed by a directory. So the entries of several zips end to end, followed
by one directory of them all, are a zip too. `zipfile` cannot write that directory: it holds every
entry in memory, and only knows the offsets of its own file. Records follow PKWARE's APPNOTE 4.3.
"""

import array
import bisect
import contextlib
import hashlib
import io
import struct
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO

import numpy as np

from collarette.core.archive.spans import Span, SpanReader
from collarette.core.collection.members import Member, data_start

_ENTRY = struct.Struct("<4s6H3L5H2L")
_ZIP64_OFFSET = struct.Struct("<2HQ")
_ZIP64_END = struct.Struct("<4sQ2H2L4Q4sLQL")  # with its locator
_END = struct.Struct("<4s4H2LH")
_INDEX = struct.Struct("=4Q")  # the name's hash, offset, size, CRC

_MAX_32, _MAX_16 = 0xFFFFFFFF, 0xFFFF
_UNIX, _VERSION, _VERSION_64 = 3 << 8, 20, 45
_FIRST_DAY = 1 << 5 | 1  # every entry is dated 1980-01-01, so that equal jobs give equal bytes
_READABLE_FILE = 0o100644 << 16


class PartWriter:
    """Writes one part: a zip whose files are stored as they are, since images do not compress."""

    def __init__(self, zip_: zipfile.ZipFile) -> None:
        self._zip = zip_

    def add(self, name: str, data: bytes | str | Iterable[bytes]) -> str:
        """Add a file of under 2 GiB, whole or in chunks, and return its name."""
        chunks = [data.encode()] if isinstance(data, str) else data
        with self._zip.open(zipfile.ZipInfo(name), "w") as entry:
            entry.writelines([chunks] if isinstance(chunks, bytes) else chunks)
        return name


@contextlib.contextmanager
def part_writer(file: IO[bytes]) -> Iterator[PartWriter]:
    """Write a part to a seekable stream."""
    with zipfile.ZipFile(file, "w") as zip_:
        yield PartWriter(zip_)


def join(parts: Iterable[IO[bytes]], directory: IO[bytes]) -> tuple[list[int], bytes]:
    """Write the directory of all parts. Returns how much of each part to keep, and an index."""
    sizes, index, start = [], array.array("Q"), 0
    for part in parts:
        with part, zipfile.ZipFile(part) as zip_:
            for entry in zip_.infolist():
                offset = start + entry.header_offset
                directory.write(_directory_entry(entry, offset))
                index.extend((_hash(entry.filename), offset, entry.file_size, entry.CRC))
            sizes.append(zip_.start_dir)
        start += sizes[-1]
    records = np.frombuffer(index, np.uint64).reshape(-1, 4)
    directory.write(_directory_end(len(records), start, directory.tell()))
    return sizes, records[np.argsort(records[:, 0])].tobytes()


@dataclass(frozen=True)
class Archive:
    """A joined zip: the kept stretch of each part, then the directory."""

    spans: list[Span]
    index: Span

    @property
    def size(self) -> int:
        """Bytes of the whole zip."""
        return sum(span.size for span in self.spans)

    def open(self) -> IO[bytes]:
        """The whole zip as a seekable stream."""
        return io.BufferedReader(SpanReader(self.spans), 2**16)

    def locate(self, name: str) -> Member:
        """Where a file is in the zip. Raises KeyError if it is not there."""

        def record(number: int) -> tuple[int, ...]:
            return _INDEX.unpack(self.index.read(number * _INDEX.size, (number + 1) * _INDEX.size))

        count, key = self.index.size // _INDEX.size, _hash(name)
        number = bisect.bisect_left(range(count), key, key=lambda number: record(number)[0])
        if number == count or record(number)[0] != key:
            raise KeyError(name)
        _, offset, size, crc = record(number)
        return Member(0, size, offset, size, zipfile.ZIP_STORED, crc)

    def member(self, name: str) -> Span:
        """One file of the zip. Raises KeyError if it is not there."""
        member, file = self.locate(name), self.open()
        first = data_start(file, member.offset or 0)

        def read(start: int, end: int) -> bytes:
            file.seek(first + start)
            return file.read(end - start)

        return Span(member.size, read)

    def read(self, name: str) -> bytes:
        """The whole of one file."""
        member = self.member(name)
        return member.read(0, member.size)


def _hash(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(errors="replace"), digest_size=8).digest())


def _directory_entry(entry: zipfile.ZipInfo, offset: int) -> bytes:
    name = entry.filename.encode()
    extra = _ZIP64_OFFSET.pack(1, 8, offset) if offset >= _MAX_32 else b""
    version = _VERSION_64 if extra else _VERSION
    header = _ENTRY.pack(
        *(b"PK\x01\x02", _UNIX | version, version, entry.flag_bits, zipfile.ZIP_STORED),
        *(0, _FIRST_DAY, entry.CRC, entry.file_size, entry.file_size, len(name), len(extra)),
        *(0, 0, 0, _READABLE_FILE, min(offset, _MAX_32)),
    )
    return header + name + extra


def _directory_end(count: int, start: int, size: int) -> bytes:
    few = min(count, _MAX_16)
    end = _END.pack(b"PK\x05\x06", 0, 0, few, few, min(size, _MAX_32), min(start, _MAX_32), 0)
    if count < _MAX_16 and start + size < _MAX_32:
        return end
    record = (b"PK\x06\x06", 44, _UNIX | _VERSION_64, _VERSION_64, 0, 0, count, count, size, start)
    return _ZIP64_END.pack(*record, b"PK\x06\x07", 0, start + size, 1) + end
