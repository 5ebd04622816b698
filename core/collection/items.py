"""One image of a collection, and how to read it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from collarette.core import images
from collarette.core.archive import layout
from collarette.core.collection.members import Member, Upload, read
from collarette.core.collection.naming import Label
from collarette.core.errors import InputError
from collarette.core.eye import Eye, Grey


class Truth(NamedTuple):
    """A synthetic image's ground truth: its geometry cells joined by spaces, and its mask."""

    geometry: str
    mask: Member


class Item(NamedTuple):
    """An image, under its path as uploaded."""

    name: str
    member: Member
    label: Label = Label()
    truth: Truth | None = None

    @property
    def identity(self) -> str:
        """The eye that the image shows, or "" if it is unlabelled."""
        return self.label.identity


def read_image(uploads: Sequence[Upload], item: Item) -> Grey:
    """An item's pixels, grey or RGB. Raises InputError with the reason if it has none."""
    return images.decode(read(uploads, item.member))


def read_truth(uploads: Sequence[Upload], item: Item, image: Grey) -> Eye | None:
    """The true eye in an item's image. None if it is unknown, or no longer fits the image."""
    if item.truth is None:
        return None
    cells = item.truth.geometry.split(" ")
    try:
        geometry = layout.geometry_of(dict(zip(layout.GEOMETRY_COLUMNS, cells, strict=True)))
        mask = images.decode(read(uploads, item.truth.mask))
    except (ValueError, InputError):
        return None
    return Eye(image, geometry, mask) if mask.shape == image.shape else None


def listed_items(
    rows: Iterable[Mapping[str, str]], find: Callable[[str], Member | None], synthetic: bool
) -> Iterator[Item]:
    """The images that the rows of an `eyes.csv` list and that `find` can place."""
    for row in rows:
        if member := find(row["image"]):
            rule = layout.TABLE if row["identity"] else "none"
            label = Label(row["identity"], row.get("subject", ""), row.get("side", ""), rule)
            mask = find(row["mask"]) if synthetic else None
            geometry = " ".join(row.get(column, "") for column in layout.GEOMETRY_COLUMNS)
            yield Item(row["image"], member, label, mask and Truth(geometry, mask))
