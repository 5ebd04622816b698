"""The identities that a user lists in a `labels.csv`."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from collarette.core.archive import table
from collarette.core.collection.members import tidy
from collarette.core.collection.naming import Label
from collarette.core.errors import InputError

NAME = "labels.csv"


def sheet_labels(data: bytes, sheet: str, paths: Iterable[str]) -> dict[str, Label]:
    """The label of each path that the sheet lists. `paths` are relative to the sheet's folder.

    A row may give less of a path than the upload has (the file name alone, even without its
    extension) or more (a path on the user's disk), as long as only one image fits. Rows for images
    that were not uploaded are passed over, so that a sheet can serve for part of its set.
    """
    index = _Paths(paths)
    labels: dict[str, Label] = {}
    for line, row in table.read(data, sheet, ("image", "identity")):
        fitting = index.find(tidy(row["image"])) if row["image"] else []
        if len(fitting) > 1:
            raise InputError(
                f"{sheet}, line {line}: {row['image']} could be {fitting[0]} or {fitting[1]}; "
                "give its folder too",
                sheet,
            )
        if fitting and row["identity"]:
            label = Label(_as_it_looks(row["identity"]), rule=NAME)
            if (earlier := labels.setdefault(fitting[0], label)) != label:
                raise InputError(
                    f"{sheet}, line {line}: {row['image']} is labelled both "
                    f"{earlier.identity} and {label.identity}",
                    sheet,
                )
    if not labels:
        raise InputError(f"{sheet} labels none of the uploaded images", sheet)
    _refuse_near_twins({label.identity for label in labels.values()}, sheet)
    return labels


def _as_it_looks(text: str) -> str:
    """Identities that look alike in a spreadsheet are one: spacing and unseen characters go."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(letter for letter in spaced if unicodedata.category(letter) not in ("Cc", "Cf"))


def _refuse_near_twins(identities: set[str], sheet: str) -> None:
    """`Ann` and `ann` may be one eye typed twice or two eyes, and a guess would mislabel them."""
    seen: dict[str, str] = {}
    for identity in sorted(identities):
        if (twin := seen.setdefault(identity.casefold(), identity)) != identity:
            raise InputError(
                f"{sheet}: the identities {twin} and {identity} differ only in letter case; "
                "spell them alike if they are one eye, or rename one",
                sheet,
            )


class _Paths:
    def __init__(self, paths: Iterable[str]) -> None:
        self._exact = set(paths)
        self._whole: dict[str, list[str]] = defaultdict(list)
        self._tails: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self._exact):
            self._whole[path.casefold()].append(path)
            for tail in _tails(path):
                self._tails[tail].append(path)
                self._tails[tail.rpartition(".")[0]].append(path)

    def find(self, written: str) -> list[str]:
        if written in self._exact:
            return [written]
        longer = (self._whole[tail] for tail in _tails(written) if tail in self._whole)
        return self._tails.get(written.casefold()) or next(longer, [])


def _tails(path: str) -> list[str]:
    """`a/b/c`, `b/c` and `c`, without letter case. Very deep paths give only their last few."""
    parts = path.casefold().split("/")[-8:]
    return ["/".join(parts[start:]) for start in range(len(parts))]
