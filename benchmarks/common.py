"""What the benchmarks share."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from collarette.core import images, localization
from collarette.core.errors import NoIrisError
from collarette.core.eye import Grey
from collarette.core.synthesis.sources import SourceImage

Item = TypeVar("Item")


def labelled_images(folder: Path) -> Iterator[tuple[Path, str, Grey]]:
    """The path, identity and pixels of each `<identity>/<file>` in a folder."""
    for path in sorted(folder.glob("*/*")):
        yield path, path.parent.name, images.decode(path.read_bytes())


def _localize(path: Path) -> localization.Found:
    return localization.localize(images.decode(path.read_bytes()))


def real_eyes(folder: Path) -> Iterator[SourceImage]:
    """Each `<identity>/<file>` in which an iris is found, as synthesis takes it."""
    for path, identity, pixels in labelled_images(folder):
        try:
            eye = localization.localize(pixels)
        except NoIrisError:
            continue
        quality, strip = localization.measure(eye), localization.unwrap(eye)
        yield SourceImage(
            str(path.relative_to(folder)),
            identity,
            quality.usable_area,
            quality.sharpness,
            strip=lambda strip=strip: strip,
            eye=partial(_localize, path),
        )


def cpu_ms(function: Callable[[Item], object], items: Sequence[Item]) -> float:
    """Mean CPU milliseconds of `function` on each item, after one call to warm it up."""
    function(items[0])
    start = time.process_time()
    for item in items:
        function(item)
    return 1000 * (time.process_time() - start) / len(items)
