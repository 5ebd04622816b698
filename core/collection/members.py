"""Uploaded files, and the files inside them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import IO


@dataclass(frozen=True)
class Upload:
    """An image or a zip, under the name that the user gave it. `open` gives a seekable stream."""

    name: str
    open: Callable[[], IO[bytes]]
