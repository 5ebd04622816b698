"""Synthesize: a spec in; a labelled database with its ground truth out."""

import importlib.metadata
import json
import math
from collections.abc import Callable, Iterable

from collarette.core import arrays, images, localization
from collarette.core.archive import layout
from collarette.core.archive.parts import PartWriter
from collarette.core.archive.readme import readme
from collarette.core.errors import InputError
from collarette.core.settings import Json
from collarette.core.synthesis import mrf, population, privacy, sources
from collarette.core.synthesis.capture import DRAWN, LABELS
from collarette.core.synthesis.population import Clearance, Population, Sample
from collarette.core.synthesis.spec import Spec
from collarette.worker import eye_tables
from collarette.worker.archives import part, seal
from collarette.worker.sources import source_images
from collarette.worker.task import Job, Kind, Output, Plan, Task, split

_STAGE = "draw"
_DRAWN_COLUMNS = {name: f"capture_{name}" for name in DRAWN}
_COLUMNS = (
    *layout.COLUMNS,
    *("sample", "label_map"),
    *localization.QUALITY,
    *_DRAWN_COLUMNS.values(),
)
_SUFFIXES = {"png": "png", "bmp": "bmp", "jpeg": "jpg"}

# Rough costs, which size the shards and the check of the disk.
_PIXELS = {"vga": 640 * 480, "close": 320 * 280}
_BYTES_A_PIXEL = {"png": 0.65, "bmp": 1.05, "jpeg": 0.3}
_MASK_BYTES, _STRIP_BYTES = 8_000, 25_000
_SECONDS_A_PIXEL, _SECONDS_A_PERSON, _SECONDS_A_WATCHED_STRIP = 3e-8, 0.03, 3e-5
_SHARD_SECONDS = (0.15, 0.9)  # shorter wastes time on bookkeeping; longer keeps others waiting
_SHARDS_WANTED = 16
_MOST_SHARDS = 50_000  # each is a row of the database, and one commit writes them all

_OPENING = f"""\
A synthetic iris database made by Collarette. None of these people exists.

spec.json holds every setting, the seed and the version. If the database was learned from real eyes,
it holds a digest of them, and nothing else of them is here.

The ground truth is exact: it is what was drawn, carried through every distortion. A label map, if
asked for, is a grey PNG with {", ".join(f"{value} {name}" for name, value in LABELS.items())}.
"""
_OWN_COLUMNS = {
    "image, label_map": "Paths in this archive.",
    "sample": "The image's number among those of its eye, from 0.",
} | {_DRAWN_COLUMNS[name]: meaning for name, meaning in DRAWN.items()}

_Learned = tuple[Population, Json]
"""A population, and what the result says of it."""

_last_learned: dict[object, _Learned] = {}


def check(job: Job[Spec]) -> int:
    spec = job.request
    if spec.source and not job.used["source"].output.data["ok"]:
        raise InputError("the source has no image in which an iris was found", "source")
    extras = _MASK_BYTES * (1 + spec.label_maps) + _STRIP_BYTES * spec.strips
    return spec.images * round(_PIXELS[spec.camera] * _BYTES_A_PIXEL[spec.format] + extras)


def plan(task: Task[Spec]) -> Plan:
    spec = task.job.request
    learned, data = _remembered(task.job, lambda: _learn(task))
    population.check_capacity(spec, learned)
    with task.folder.writer("population") as file:
        arrays.save(learned, file)
    watched = data["privacy"]["strips"] if spec.source else 0
    return Plan({_STAGE: split(spec.images, _shard_images(spec, watched))}, data)


def shard(task: Task[Spec]) -> Json:
    spec, rows = task.job.request, []
    clearances: list[Clearance] = []
    learned, _ = _remembered(task.job, lambda: _load(task.plan()))
    with part(task) as zip_:
        for sample in population.generate(spec, learned, task.items):
            rows.append(_add(spec, sample, zip_))
            if sample.clearance and sample.number == 0:
                clearances.append(sample.clearance)
            task.advance(1)
    eye_tables.store_rows(task, _COLUMNS, rows)
    return _nearest(
        {"closest_whole": c.closest.whole, "closest_sector": c.closest.sector, "redraws": c.redraws}
        for c in clearances
    )


def finish(task: Task[Spec]) -> Json:
    spec, data = task.job.request, task.plan().data
    recorded = spec.recorded(data["source"] and data["source"]["digest"])
    recorded["version"] = importlib.metadata.version("collarette")
    with seal(task, _STAGE) as zip_:
        zip_.add("README.txt", readme(_OPENING, _OWN_COLUMNS))
        zip_.add("spec.json", json.dumps(recorded, indent=2) + "\n")
        eye_tables.add_table(task, _STAGE, _COLUMNS, zip_)
    nearest = _nearest(output.data for output in task.outputs(_STAGE))
    asked = spec.model_dump(include={"identities", "samples", "seed", "method"})
    checked = {"privacy": data["privacy"] and data["privacy"] | nearest}
    return asked | {"images": spec.images} | data | checked


def _remembered(job: Job[Spec], make: Callable[[], _Learned]) -> _Learned:
    """Keeps one population, as each is large, for a job's next shard and a preview's next job."""
    spec = job.request
    source = spec.source and job.used["source"].output.folder
    key = source, population.deciding(spec)
    if (learned := _last_learned.get(key)) is None:
        _last_learned.clear()
        learned = make()
        _last_learned.clear()  # another lane may have learned meanwhile
        _last_learned[key] = learned
    return learned


def _load(planned: Output) -> _Learned:
    return arrays.load(Population, planned.folder.open("population")), planned.data


def _learn(task: Task[Spec]) -> _Learned:
    spec, source = task.job.request, None
    data: Json = {"source": None, "privacy": None}
    if spec.source:
        named = {primitive.image for primitive in spec.mrf.named}
        found = source_images(task.job.used["source"])
        source = sources.study(found, named, lambda: task.advance(0))
        data["source"] = {"digest": source.digest, "images": len(found), "eyes": source.eyes}
        data["privacy"] = privacy.describe(source.watchlist)
    learned = population.prepare(spec, source)
    return learned, population.describe(spec, learned) | data


def _add(spec: Spec, sample: Sample, zip_: PartWriter) -> Json:
    """Add one sample's files, and return its row."""
    eye, stem = sample.eye, f"{sample.identity}/{sample.identity}_{sample.number:03}"
    path = f"images/{stem}.{_SUFFIXES[spec.format]}"
    pictures = layout.pictures(eye, localization.unwrap(eye) if spec.strips else None)
    if sample.label_map is not None:
        pictures["label_map"] = images.encode(sample.label_map)
    return {
        "image": zip_.add(path, images.encode(eye.image, spec.format)),
        "identity": sample.identity,
        "status": "ok",
        "subject": sample.subject,
        "side": sample.side,
        "sample": sample.number,
        **eye_tables.add_pictures(zip_, stem, pictures),
        **layout.geometry_cells(eye.geometry),
        **vars(localization.measure(eye)),
        **{_DRAWN_COLUMNS[name]: value for name, value in sample.drawn.items()},
    }


def _shard_images(spec: Spec, watched: int) -> int:
    """Images to a shard: whole identities, unless one has too many samples for that."""
    person = _SECONDS_A_PERSON + mrf.cost(spec.mrf) + watched * _SECONDS_A_WATCHED_STRIP
    image = _PIXELS[spec.camera] * _SECONDS_A_PIXEL
    identity = person + spec.samples * image
    shortest, longest = _SHARD_SECONDS
    if spec.samples * image > max(longest, person):
        return math.ceil(max(longest / image, person / image, spec.images / _MOST_SHARDS))
    seconds = min(max(spec.identities * identity / _SHARDS_WANTED, shortest), longest)
    return max(round(seconds / identity), math.ceil(spec.identities / _MOST_SHARDS)) * spec.samples


def _nearest(reports: Iterable[Json]) -> Json:
    """The least distances to the source, and the redraws in all. Empty reports are passed over."""
    given = [report for report in reports if report]
    if not given:
        return {}
    least = {key: min(each[key] for each in given) for key in ("closest_whole", "closest_sector")}
    return least | {"redraws": sum(each["redraws"] for each in given)}


KIND = Kind(
    "synthesize",
    Spec,
    check,
    plan,
    {_STAGE: shard},
    finish,
    uses={"source": ("localize",)},
    delivers=(_STAGE,),
)
