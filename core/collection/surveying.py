"""Finds the images in an upload, and whose eye each shows."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from collarette.core import images, limits
from collarette.core.archive import layout, table
from collarette.core.collection import sheets
from collarette.core.collection.items import Item, listed_items, read_image
from collarette.core.collection.members import Member, Upload, members, read, tidy
from collarette.core.collection.naming import Label, published_label
from collarette.core.errors import InputError, LimitError
from collarette.core.settings import Json

_IMAGE_SUFFIXES = (
    *(".bmp", ".png", ".jpg", ".jpeg", ".jp2", ".j2k", ".tif", ".tiff", ".pgm", ".ppm", ".webp"),
    *(".heic", ".gif"),  # not readable, but meant as images: they fail with a reason
)
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", ".ds_store"}
_SNIFFED_BYTES = 1024
_TRIED_IMAGES = 20  # of an upload that starts with bad files, before the job is left to find out
_NAMED_SKIPS = 100

Files = dict[str, Member]


@dataclass(frozen=True)
class Survey:
    """The images of an upload in order of name, and the other files, each with a reason."""

    items: list[Item]
    skipped: list[tuple[str, str]]

    @property
    def labels(self) -> Json:
        """The rule that labelled most images, the images by rule, and counts."""
        rules = Counter(item.label.rule for item in self.items)
        unlabelled = rules.pop("none", 0)
        return {
            "rule": max(rules, key=rules.__getitem__, default="none"),
            "rules": dict(rules),
            "identities": len({item.identity for item in self.items} - {""}),
            "unlabelled": unlabelled,
        }

    def summary(self) -> Json:
        """What a job's result says about its upload."""
        named = [{"file": name, "reason": why} for name, why in self.skipped[:_NAMED_SKIPS]]
        counts = {"images": len(self.items), "skipped": len(self.skipped)}
        return counts | {"skipped_files": named, "labels": self.labels}


def survey(uploads: Sequence[Upload]) -> Survey:
    """List and label the images. Raises InputError if there are none."""
    files, skipped = _list_files(uploads)
    items: dict[str, Item] = {}
    for path in [path for path in files if _is_named(path, layout.TABLE)]:
        listed, made = _own_archive(uploads, files, path)
        items |= listed
        skipped += [(name, "part of a Collarette archive") for name in made if files.pop(name, 0)]
    sheet_paths = [path for path in files if _is_named(path, sheets.NAME)]
    for path, member in files.items():
        if path in items or path in sheet_paths:
            continue
        if _is_image(uploads, path, member):
            items[path] = Item(path, member)
        else:
            inner_zip = path.lower().endswith(".zip")
            skipped.append((path, "a zip inside a zip" if inner_zip else _why_not(member)))
    if not items:
        raise _nothing_usable(skipped)
    if len(items) > limits.UPLOADED_IMAGES:
        raise LimitError(f"the upload holds more than {limits.UPLOADED_IMAGES:,} images", "files")
    labels = _labels(uploads, files, items, sheet_paths)
    labelled = [items[path]._replace(label=labels.get(path, Label())) for path in sorted(items)]
    return Survey(labelled, sorted(skipped))


def check_usable(uploads: Sequence[Upload]) -> Survey:
    """As `survey`, and also raises InputError if it is quick to see that no image can be read."""
    found = survey(uploads)
    failures = []
    for item in found.items[:_TRIED_IMAGES]:
        try:
            read_image(uploads, item)
        except InputError as error:
            failures.append(type(error)(f"{item.name}: {error}", item.name))
        else:
            return found
    if len(found.items) <= _TRIED_IMAGES:
        raise failures[0]
    return found


def _list_files(uploads: Sequence[Upload]) -> tuple[Files, list[tuple[str, str]]]:
    """Every file under a name of its own, and apart from them the operating systems' litter."""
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
    return files, skipped


def _own_archive(
    uploads: Sequence[Upload], files: Files, path: str
) -> tuple[dict[str, Item], list[str]]:
    """The images that one of our `eyes.csv` files lists, and the files that are not eyes."""
    root = path[: -len(layout.TABLE)]
    made = [path, f"{root}spec.json", f"{root}README.txt"]

    def rows() -> Iterator[dict[str, str]]:
        for _, row in table.read(read(uploads, files[path]), path, ("image", "identity", "mask")):
            made.extend(root + row[column] for column in layout.FOLDERS if row.get(column))
            yield row

    synthetic = f"{root}spec.json" in files
    listed = listed_items(rows(), lambda name: files.get(root + name), synthetic)
    try:
        items = {root + item.name: item._replace(name=root + item.name) for item in listed}
    except InputError:
        if synthetic or len(made) > 3:
            raise
        return {}, []  # the user's own file of that name
    # Rows that the user took out of the table leave their masks and strips behind.
    folders = tuple(f"{root}{folder}/" for folder in layout.FOLDERS.values())
    return items, made + [name for name in files if name.startswith(folders) and name not in items]


def _labels(
    uploads: Sequence[Upload], files: Files, items: dict[str, Item], sheet_paths: list[str]
) -> dict[str, Label]:
    """Each image's label, by the first rule that speaks for it."""
    labels = {path: item.label for path, item in items.items() if item.identity}
    rest = [path for path in items if path not in labels]
    for sheet in sorted(sheet_paths, key=len, reverse=True):
        root = sheet[: -len(sheets.NAME)]
        below = [path.removeprefix(root) for path in rest if path.startswith(root)]
        root = root if below else ""  # a sheet in a folder of its own speaks for the whole upload
        if paths := below or rest:
            listed = sheets.sheet_labels(read(uploads, files[sheet]), sheet, paths)
            labels |= {root + path: label for path, label in listed.items()}
            rest = [path for path in rest if not path.startswith(root)]
    tops = _top_folders(uploads, files)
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
        pictures = [path for path in inside if path.lower().endswith(_IMAGE_SUFFIXES)] or inside
        firsts = {"".join(path.removeprefix(own).partition("/")[:2]) for path in pictures}
        wrapper = firsts.pop() if len(firsts) == 1 else ""
        tops[number] = own + (wrapper if wrapper.endswith("/") else "")
    several = len(set(tops.values())) > 1
    return {number: (top, several) for number, top in tops.items()}


def _is_named(path: str, name: str) -> bool:
    return posixpath.basename(path).lower() == name


def _is_image(uploads: Sequence[Upload], path: str, member: Member) -> bool:
    if path.lower().endswith(_IMAGE_SUFFIXES):
        return True
    try:
        return images.is_image(read(uploads, member, _SNIFFED_BYTES))
    except InputError:
        return False


def _why_not(member: Member) -> str:
    return images.NOT_AN_IMAGE if member.size else "the file is empty"


def _nothing_usable(skipped: list[tuple[str, str]]) -> InputError:
    if len(skipped) == 1:
        return InputError(": ".join(skipped[0]), skipped[0][0])
    examples = "; ".join(f"{name}: {why}" for name, why in skipped[:3])
    return InputError("the upload holds no eye images" + (examples and f" ({examples})"), "files")
