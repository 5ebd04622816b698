"""Uploaded files, and the files inside them."""

import io
import itertools
import struct
import unicodedata
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, NamedTuple

from collarette.core import limits
from collarette.core.errors import InputError, LimitError

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # flags of a zip entry
_DIRECTORY_BYTES = 250 * limits.ENTRIES
_DAMAGED = "the file is damaged inside its zip"
_LOCAL_HEADER = struct.Struct("<26x2H")


@dataclass(frozen=True)
class Upload:
    """An image or a zip, under the name that the user gave it. `open` gives a seekable stream."""

    name: str
    open: Callable[[], IO[bytes]]


class Member(NamedTuple):
    """Where a file's bytes are: a whole upload, or with an `offset` an entry of a zip."""

    upload: int
    size: int
    offset: int | None = None
    packed: int = 0
    method: int = zipfile.ZIP_STORED
    crc: int = 0


def members(uploads: Sequence[Upload], number: int) -> Iterator[tuple[str, Member]]:
    """The path and place of each file in one upload: the entries of a zip, else the upload."""
    upload = uploads[number]
    with upload.open() as file:
        # Office documents are zips too, and their pictures are not eyes.
        expected = len(uploads) == 1 or PurePosixPath(upload.name).suffix.lower() in (".zip", "")
        if not (expected and file.read(2) == b"PK"):
            yield tidy(upload.name), Member(number, file.seek(0, io.SEEK_END))
            return
        entries = deque(_entries(file, upload.name))
        while entries:
            entry = entries.popleft()  # a million take 500 MB, which the caller's list then reuses
            if entry.flag_bits & _ENCRYPTED:
                raise InputError(f"{upload.name} needs a password: zip it without one", upload.name)
            if not entry.filename.endswith(("/", "\\")):
                place = entry.header_offset, entry.compress_size, entry.compress_type, entry.CRC
                yield tidy(_entry_name(entry)), Member(number, entry.file_size, *place)


def read(uploads: Sequence[Upload], member: Member) -> bytes:
    """A file's bytes."""
    if max(member.size, member.packed) > limits.IMAGE_BYTES:
        raise LimitError(f"the file is larger than {limits.IMAGE_BYTES // 2**20} MiB")
    with uploads[member.upload].open() as file:
        data = _unpacked(file, member)
    if member.offset is not None and zlib.crc32(data) != member.crc:
        raise InputError(_DAMAGED)
    return data


def beginnings(uploads: Sequence[Upload], wanted: Iterable[Member], size: int) -> Iterator[bytes]:
    """The first few bytes of each file, or none of one that cannot be read."""
    for number, group in itertools.groupby(wanted, lambda member: member.upload):
        with uploads[number].open() as file:
            for member in group:
                try:
                    yield _unpacked(file, member, size)
                except InputError:
                    yield b""


def data_start(file: IO[bytes], offset: int) -> int:
    """Where the bytes of the zip entry whose header is at `offset` begin."""
    file.seek(offset)
    return offset + _LOCAL_HEADER.size + sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size)))


def tidy(path: str) -> str:
    """A path spelt the same whichever system wrote it: forward slashes, composed accents."""
    text = path.encode(errors="replace").decode().replace("\0", "").replace("\\", "/")
    parts = unicodedata.normalize("NFC", text).split("/")
    return "/".join(part for part in parts if part not in ("", ".")) or "unnamed"


def _unpacked(file: IO[bytes], member: Member, first: int | None = None) -> bytes:
    if member.offset is None:
        return file.read(first or member.size)
    if member.method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("the zip uses a rare compression method: zip it with Deflate")
    try:
        file.seek(data_start(file, member.offset))
        data = file.read(min(first or member.packed, member.packed))
        if member.method == zipfile.ZIP_STORED:
            return data
        return zlib.decompressobj(-15).decompress(data, first or member.size + 1)
    except (struct.error, zlib.error) as error:
        raise InputError(_DAMAGED) from error


def _entries(file: IO[bytes], name: str) -> list[zipfile.ZipInfo]:
    size = file.seek(0, io.SEEK_END)
    try:
        entries = zipfile.ZipFile(_Watched(file)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError) as error:
        raise InputError(f"{name} is a zip that is cut off or damaged", name) from error
    if not all(0 <= entry.header_offset < size for entry in entries):
        raise InputError(f"{name} is a zip that is cut off or damaged", name)
    return entries


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without the flag that says so, which then read as code page 437."""
    try:
        unflagged = not entry.flag_bits & _UTF8_NAME
        return entry.filename.encode("cp437").decode() if unflagged else entry.filename
    except UnicodeError:
        return entry.filename


class _Watched:
    """Refuses a zip's directory of too many entries before `zipfile` builds an object for each."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.seek, self.tell = file, file.seek, file.tell

    def read(self, size: int = -1) -> bytes:
        if size <= _DIRECTORY_BYTES:
            data = self._file.read(size)
            if data.count(b"PK\x01\x02") <= limits.ENTRIES:
                return data
        raise LimitError(f"the upload holds more than {limits.ENTRIES:,} files")
