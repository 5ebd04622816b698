"""What the benchmarks share."""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from collarette.core import images
from collarette.core.eye import Grey

Item = TypeVar("Item")


def labelled_images(folder: Path) -> Iterator[tuple[Path, str, Grey]]:
    """The path, identity and pixels of each `<identity>/<file>` in a folder."""
    for path in sorted(folder.glob("*/*")):
        yield path, path.parent.name, images.decode(path.read_bytes())


def cpu_ms(function: Callable[[Item], object], items: Sequence[Item]) -> float:
    """Mean CPU milliseconds of `function` on each item, after one call to warm it up."""
    function(items[0])
    start = time.process_time()
    for item in items:
        function(item)
    return 1000 * (time.process_time() - start) / len(items)
