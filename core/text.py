"""Bytes to text."""

import charset_normalizer

from collarette.core.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what editors and spreadsheets save


def decode(data: bytes, name: str) -> str:
    """The text of a file that a person saved, with or without a byte-order mark."""
    # Keys and labels look like noise, so no reading is refused for looking odd.
    best = charset_normalizer.from_bytes(data, threshold=10, cp_isolation=_ENCODINGS).best()
    if best is None:
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252", name)
    return str(best)
