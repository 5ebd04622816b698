"""Every file of an upload, under a name of its own."""

import bisect
import posixpath
from collections import Counter
from collections.abc import Sequence

from collarette.core import limits
from collarette.core.collection.members import Member, Upload, members, read, tidy
from collarette.core.errors import LimitError

Files = dict[str, Member]
Skipped = list[tuple[str, str]]
"""Files that are passed over, each with the reason."""

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", ".ds_store"}


def list_files(uploads: Sequence[Upload]) -> tuple[Files, Skipped]:
    """The files by path, and apart from them the operating systems' litter."""
    found, skipped, size = [], [], 0
    for number in range(len(uploads)):
        for path, member in members(uploads, number):
            name = posixpath.basename(path).lower()
            if name in _SYSTEM_FILES or name.startswith("._") or "__MACOSX/" in path:
                skipped.append((path, "a system file"))
            else:
                found.append((path, member))
                size += member.size
        if len(found) + len(skipped) > limits.ENTRIES:
            raise LimitError(f"the upload holds more than {limits.ENTRIES:,} files", "files")
        if size > limits.UNPACKED_BYTES:
            gibibytes = limits.UNPACKED_BYTES // 2**30
            raise LimitError(f"the upload unpacks to more than {gibibytes} GiB", "files")
    files = dict(found)
    return (files if len(files) == len(found) else _renamed(uploads, found)), skipped


def read_tables(uploads: Sequence[Upload], files: Files, name: str) -> dict[str, bytes]:
    """The bytes of every table of that name, by path."""
    paths = [path for path in files if posixpath.basename(path).lower() == name]
    if sum(files[path].size for path in paths) <= limits.TABLE_BYTES:
        tables = {path: read(uploads, files[path]) for path in paths}
        lines = sum(max(data.count(b"\n"), data.count(b"\r")) for data in tables.values())
        if lines <= limits.TABLE_LINES:
            return tables
    most = f"{limits.TABLE_BYTES // 2**20} MiB or {limits.TABLE_LINES:,} lines"
    raise LimitError(f"the upload holds more than {most} of {name}", "files")


def below(ordered: Sequence[str], folder: str) -> slice:
    """Where, among paths in order, those are that start with `folder`."""
    if not folder:
        return slice(None)
    after = f"{folder[:-1]}0"  # "0" follows "/"
    return slice(bisect.bisect_left(ordered, folder), bisect.bisect_left(ordered, after))


def _renamed(uploads: Sequence[Upload], found: list[tuple[str, Member]]) -> Files:
    """Zips that share a path each become a folder, and a path that still repeats gets a number."""
    clash = len({(path, member.upload) for path, member in found}) > len(dict(found))
    files: Files = {}
    repeats: Counter[str] = Counter()
    for path, member in found:
        if clash and member.offset is not None:
            path = f"{tidy(uploads[member.upload].name)}/{path}"
        name, (stem, suffix) = path, posixpath.splitext(path)
        while name in files:
            repeats[path] += 1
            name = f"{stem} ({repeats[path] + 1}){suffix}"
        files[name] = member
    return files
