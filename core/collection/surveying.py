"""Finds the images in an upload, and whose eye each shows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from collarette.core import images, limits
from collarette.core.archive import layout, table
from collarette.core.collection import sheets
from collarette.core.collection.items import Item, listed_items
from collarette.core.collection.labelling import labels_of
from collarette.core.collection.listing import Files, Skipped, below, list_files, read_tables
from collarette.core.collection.members import Upload, beginnings, read
from collarette.core.collection.naming import Label
from collarette.core.errors import InputError, LimitError
from collarette.core.settings import Json

_SNIFFED_BYTES = 1024
# Of an upload that starts with bad files, before the job is left to find out.
_TRIED_IMAGES, _TRIED_BYTES = 20, 64 * 2**20
_NAMED_SKIPS = 100


@dataclass(frozen=True)
class Survey:
    """The images of an upload in order of name, and the other files, each with a reason."""

    items: list[Item]
    skipped: Skipped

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
    files, skipped = list_files(uploads)
    items: dict[str, Item] = {}
    archives = read_tables(uploads, files, layout.TABLE)
    ordered = sorted(files) if archives else []
    for path in list(archives):
        listed, made = _own_archive(files, ordered, path, archives.pop(path))
        items |= listed
        skipped += [(name, "part of a Collarette archive") for name in made if files.pop(name, 0)]
    tables = read_tables(uploads, files, sheets.NAME)
    unknown = []
    for path, member in files.items():
        if path.lower().endswith(images.SUFFIXES):
            items.setdefault(path, Item(path, member))
        elif path not in items and path not in tables:
            unknown.append(path)
    starts = beginnings(uploads, map(files.__getitem__, unknown), _SNIFFED_BYTES)
    for path, start in zip(unknown, starts, strict=True):
        if images.is_image(start):
            items[path] = Item(path, files[path])
        else:
            skipped.append((path, _why_not(path, files[path].size)))
    if not items:
        raise _nothing_usable(skipped)
    if len(items) > limits.UPLOADED_IMAGES:
        raise LimitError(f"the upload holds more than {limits.UPLOADED_IMAGES:,} images", "files")
    labels = labels_of(uploads, files, items, tables)
    labelled = [items[path]._replace(label=labels.get(path, Label())) for path in sorted(items)]
    return Survey(labelled, sorted(skipped))


def check_usable(uploads: Sequence[Upload]) -> Survey:
    """As `survey`, and also raises InputError if it is quick to see that no image can be read."""
    found = survey(uploads)
    failures, size = [], 0
    for item in found.items[:_TRIED_IMAGES]:
        if item.member.size <= limits.IMAGE_BYTES:  # a larger one is refused unread
            size += item.member.size
        if size > _TRIED_BYTES:
            break
        try:
            images.check(read(uploads, item.member))
        except InputError as error:
            failures.append(type(error)(f"{item.name}: {error}", item.name))
        else:
            break
    if len(failures) == len(found.items):
        raise failures[0]
    return found


def _own_archive(
    files: Files, ordered: Sequence[str], path: str, data: bytes
) -> tuple[dict[str, Item], list[str]]:
    """The images that one of our `eyes.csv` files lists, and the files that are not eyes."""
    root = path[: -len(layout.TABLE)]
    made = [path, f"{root}spec.json", f"{root}README.txt"]

    def rows() -> Iterator[dict[str, str]]:
        for _, row in table.read(data, path, ("image", "identity", "mask")):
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
    for folder in layout.FOLDERS.values():
        made += [name for name in ordered[below(ordered, f"{root}{folder}/")] if name not in items]
    return items, made


def _why_not(path: str, size: int) -> str:
    if path.lower().endswith(".zip"):
        return "a zip inside a zip"
    return images.NOT_AN_IMAGE if size else "the file is empty"


def _nothing_usable(skipped: Skipped) -> InputError:
    if len(skipped) == 1:
        return InputError(": ".join(skipped[0]), skipped[0][0])
    examples = "; ".join(f"{name}: {why}" for name, why in skipped[:3])
    return InputError("the upload holds no eye images" + (examples and f" ({examples})"), "files")
