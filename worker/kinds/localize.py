"""Localize: uploaded images in; geometry, quality, masks and strips out."""

import dataclasses
import itertools
import json
from collections import Counter
from collections.abc import Iterator

from collarette.core import images, localization
from collarette.core.archive import layout, table
from collarette.core.archive.parts import PartWriter
from collarette.core.archive.readme import readme
from collarette.core.collection import Item, check_usable, read_image, survey
from collarette.core.errors import InputError, NoIrisError
from collarette.core.eye import Contour
from collarette.core.settings import Json
from collarette.worker import eye_tables
from collarette.worker.archives import part, seal
from collarette.worker.collections import load_items, shards_of, store_items
from collarette.worker.kinds.requests import Localize
from collarette.worker.rows import store, stored
from collarette.worker.task import Job, Kind, Plan, Task

_STAGE = "localize"
_COLUMNS = (*layout.COLUMNS, "enhanced", "overlay", "confidence", *localization.QUALITY)
_LISTED = 100  # eyes in the result; the archive has them all
_BYTES_EACH = 40_000  # of masks, strip and rows

_OPENING = """\
Irises localized by Collarette. The strips, and the overlays if there are any, show real people's
eyes: handle this archive as you handle the images.

eyes.json holds the same rows as JSON, with the full contours: the radius at angle t is r plus, for
each harmonic [a, b] from k = 2 on, a cos(k t) + b sin(k t). Masks and strips are numbered by row.
skipped.csv, if it is here, names the uploaded files that were not images.
"""
_OWN_COLUMNS = {
    "image": "The image's path as it was uploaded. The image itself is not in this archive.",
    "enhanced, overlay": "Paths of the normalized strip and of the marked image, if asked for.",
    "confidence": "From 0 to 1: how sure the localizer is that these are an iris's boundaries.",
}


def check(job: Job[Localize]) -> int:
    items = check_usable(job.uploads).items
    overlays = 4 * sum(item.member.size for item in items) if job.request.overlays else 0
    return len(items) * _BYTES_EACH * (1 + job.request.enhanced) + overlays


def plan(task: Task[Localize]) -> Plan:
    found = survey(task.job.uploads)
    store_items(task.folder, "items", found.items)
    task.folder.write("skipped", table.write([("file", "reason"), *found.skipped]))
    return Plan({_STAGE: shards_of(found.items)}, found.summary())


def shard(task: Task[Localize]) -> Json:
    items = load_items(task.plan().folder, "items", task.items)
    rows, eyes = [], []
    counts: Counter[str] = Counter()
    with part(task) as zip_:
        for number, item in zip(task.items, items, strict=True):
            named = {"image": item.name, "identity": item.identity, "status": "ok"}
            named |= {"subject": item.label.subject, "side": item.label.side}
            try:
                cells, details = _localize(task.job, item, f"{number + 1:06}", zip_)
            except InputError as error:
                cells = details = {"status": str(error)}
                counts["refused" if isinstance(error, NoIrisError) else "unreadable"] += 1
            rows.append(named | cells)
            eyes.append(named | details)
            task.advance(1)
    eye_tables.store_rows(task, _COLUMNS, rows)
    store(task, eyes)
    return dict(counts)


def finish(task: Task[Localize]) -> Json:
    counts = sum((Counter(output.data) for output in task.outputs(_STAGE)), Counter[str]())
    planned = task.plan()
    total, listed = planned.data["images"], list(itertools.islice(stored(task, _STAGE), _LISTED))
    if counts["unreadable"] == total:
        first = listed[0]
        raise InputError(f"no image can be read ({first['image']}: {first['status']})", "files")
    with seal(task, _STAGE) as zip_:
        zip_.add("README.txt", readme(_OPENING, _OWN_COLUMNS))
        eye_tables.add_table(task, _STAGE, _COLUMNS, zip_)
        zip_.add("eyes.json", _json_array(task))
        if planned.data["skipped"]:
            zip_.add("skipped.csv", planned.folder.read("skipped"))
    failed = counts.total()
    return planned.data | {"ok": total - failed, "failed": failed, "eyes": listed}


def _localize(job: Job[Localize], item: Item, stem: str, zip_: PartWriter) -> tuple[Json, Json]:
    """Add one image's pictures. Returns its cells of eyes.csv and its fields of eyes.json."""
    published = job.request.method == "published"
    find = localization.localize_published if published else localization.localize
    eye = find(read_image(job.uploads, item))
    strip, quality = localization.unwrap(eye), vars(localization.measure(eye))
    pictures = layout.pictures(eye, strip)
    if job.request.enhanced:
        pictures["enhanced"] = images.encode(localization.enhance(strip))
    if job.request.overlays:
        pictures["overlay"] = images.encode(localization.overlay(eye))
    confidence = float(eye.confidence) if isinstance(eye, localization.Found) else None
    shared = eye_tables.add_pictures(zip_, stem, pictures) | {"confidence": confidence}
    geometry = eye.geometry
    details = {
        "width": eye.image.shape[1],
        "height": eye.image.shape[0],
        "pupil": _contour(geometry.pupil),
        "iris": _contour(geometry.iris),
        "upper_lid": geometry.upper_lid and dataclasses.asdict(geometry.upper_lid),
        "lower_lid": geometry.lower_lid and dataclasses.asdict(geometry.lower_lid),
        "quality": quality,
    }
    return shared | layout.geometry_cells(geometry) | quality, shared | details


def _contour(contour: Contour) -> Json:
    return vars(contour) | {"harmonics": [[wave.real, wave.imag] for wave in contour.harmonics]}


def _json_array(task: Task[Localize]) -> Iterator[bytes]:
    for number, eye in enumerate(stored(task, _STAGE)):
        yield (b",\n" if number else b"[\n") + json.dumps(eye).encode()
    yield b"\n]\n"


KIND = Kind(
    "localize",
    Localize,
    check,
    plan,
    {_STAGE: shard},
    finish,
    delivers=(_STAGE,),
    keeps_uploads=True,
)
