"""What the benchmarks share."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from collarette.core import localization, matching, read_image
from collarette.core.errors import NoIrisError
from collarette.core.eye import Eye, Floats, Grey
from collarette.core.settings import Json
from collarette.core.synthesis.sources import SourceImage
from tests.service.harness import COLLARETTE

Item = TypeVar("Item")

_MEGABYTES_A_KIB = 1024 / 1e6
# A process inherits its parent's peak memory, so a small one has to start the command.
_MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print("", *resource.getrusage(resource.RUSAGE_CHILDREN)[:3], file=sys.stderr)"""


def labelled_images(folder: Path) -> Iterator[tuple[Path, str, Grey]]:
    """The path, identity and pixels of each `<identity>/<file>` in a folder."""
    for path in sorted(folder.glob("*/*")):
        yield path, path.parent.name, read_image(path)


def attempt(pixels: Grey, localize: Callable[[Grey], Eye] = localization.localize) -> Eye | None:
    """The eye in an image, or None if it is refused."""
    try:
        return localize(pixels)
    except NoIrisError:
        return None


def real_eyes(folder: Path) -> Iterator[SourceImage]:
    """Each `<identity>/<file>` in which an iris is found. Only its strip stays in memory."""
    for path, identity, pixels in labelled_images(folder):
        if eye := attempt(pixels):
            image = SourceImage.of(eye, str(path.relative_to(folder)), identity)
            strip = image.strip()
            yield replace(
                image,
                strip=lambda strip=strip: strip,
                eye=lambda path=path: localization.localize(read_image(path)),
            )


def pair_scores(eyes: Sequence[Eye | None], labels: Sequence[str]) -> tuple[Floats, Floats]:
    """Our matcher's genuine and impostor distances. A pair with a refused image is infinite."""
    found = [number for number, eye in enumerate(eyes) if eye]
    codes = matching.stack(matching.encode(localization.unwrap(eye)) for eye in eyes if eye)
    distances = np.full((len(eyes), len(eyes)), np.inf)
    distances[np.ix_(found, found)] = matching.distances(codes, codes)
    pairs = np.triu_indices(len(eyes), 1)
    same = np.equal(*np.array(labels)[np.array(pairs)])
    return distances[pairs][same], distances[pairs][~same]


def cpu_ms(function: Callable[[Item], object], items: Sequence[Item]) -> float:
    """Mean CPU milliseconds of `function` on each item, after one call to warm it up."""
    function(items[0])
    start = time.process_time()
    for item in items:
        function(item)
    return 1000 * (time.process_time() - start) / len(items)


def peak_megabytes(pid: int) -> float:
    """The most memory that a running process has held, on Linux."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * _MEGABYTES_A_KIB


class Run(NamedTuple):
    """A command's result, its times, and the peak memory of its largest process."""

    result: Json
    seconds: float
    cpu_seconds: float
    megabytes: float


def collarette(*arguments: object, **options: object) -> Run:
    """Run a command of `collarette` with `--json`. `options` become `--name=value`."""
    named = (f"--{name}={value}" for name, value in options.items())
    command = [sys.executable, "-Sc", _MEASURE, *COLLARETTE, *map(str, arguments), *named, "--json"]
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(done.stderr)
    user, system, kibibytes = map(float, done.stderr.split()[-3:])
    return Run(json.loads(done.stdout), seconds, user + system, kibibytes * _MEGABYTES_A_KIB)
