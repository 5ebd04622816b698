"""Whose eye each image shows."""

import posixpath
from collections.abc import Mapping, Sequence

from collarette.core import images
from collarette.core.collection import sheets
from collarette.core.collection.items import Item
from collarette.core.collection.listing import Files, below
from collarette.core.collection.members import Upload, tidy
from collarette.core.collection.naming import Label, published_label


def labels_of(
    uploads: Sequence[Upload], files: Files, items: Mapping[str, Item], tables: Mapping[str, bytes]
) -> dict[str, Label]:
    """Each image's label, by the first rule that speaks for it. `tables` are the labels.csv."""
    labels = {path: item.label for path, item in items.items() if item.identity}
    rest = sorted(path for path in items if path not in labels)
    for sheet in sorted(tables, key=len, reverse=True):
        root = sheet[: -len(sheets.NAME)]
        if not rest[below(rest, root)]:
            root = ""  # a sheet in a folder of its own speaks for the whole upload
        if paths := [path.removeprefix(root) for path in rest[below(rest, root)]]:
            listed = sheets.sheet_labels(tables[sheet], sheet, paths)
            labels |= {root + path: label for path, label in listed.items()}
            del rest[below(rest, root)]
    tops = _top_folders(uploads, files) if rest else {}
    for path in rest:
        top, named = tops.get(items[path].member.upload, ("", False))
        folder = posixpath.dirname(path.removeprefix(top))
        by_folder = Label(top + folder if named else folder, rule="folder") if folder else Label()
        labels[path] = published_label(path) or by_folder
    return labels


def _top_folders(uploads: Sequence[Upload], files: Files) -> dict[int, tuple[str, bool]]:
    """For each zip, the prefix that only wraps its files, and whether labels need it to differ."""
    paths: dict[int, list[str]] = {}
    for path, member in files.items():
        if member.offset is not None:
            paths.setdefault(member.upload, []).append(path)
    tops = {}
    for number, inside in paths.items():
        own = f"{tidy(uploads[number].name)}/"
        own = own if all(path.startswith(own) for path in inside) else ""
        pictures = [path for path in inside if path.lower().endswith(images.SUFFIXES)] or inside
        firsts = {"".join(path.removeprefix(own).partition("/")[:2]) for path in pictures}
        wrapper = firsts.pop() if len(firsts) == 1 else ""
        tops[number] = own + (wrapper if wrapper.endswith("/") else "")
    several = len(set(tops.values())) > 1
    return {number: (top, several) for number, top in tops.items()}
