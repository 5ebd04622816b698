"""The stage that analyzes each image and writes its files."""

import io
import itertools
import json
import zipfile

import numpy as np

from collarette.core import analysis, images
from collarette.core.archive import table
from collarette.core.archive.parts import PartWriter
from collarette.core.collection import read_image
from collarette.core.errors import InputError
from collarette.core.settings import Json
from collarette.worker.archives import part
from collarette.worker.collections import load_items
from collarette.worker.kinds.requests import Analyze
from collarette.worker.rows import store, stored
from collarette.worker.task import Task, split

STAGE, ITEMS = "describe", "items"

_LISTED, _STRONGEST = 100, 10  # images and cliques in the result; the archive has them all
_SHARD_IMAGES = 20  # under a second, with pictures
_COLUMNS = ("image", "identity", "status", "read_as", "folder")

README = """\
Interaction structures found by Collarette. Those of real eyes can identify people: handle this
archive as you handle the images.

images.csv        A row for each image: its status, what it was read as, and its folder here.
enrolment.csv     If the images were enrolled: each one's row in images.csv, and its outcome.

In each folder (an offset is [rows down, columns across]):
structure.json    published: the families with the highest histogram peaks. gibbs: the chosen
                  families, each with its energy and its potentials for the differences from
                  1 - levels to levels - 1. discriminative (irises only): the cliques that depart
                  most from the population's, on a grid of 32 x 256 cells.
histograms.npz    For numpy.load: every family's offset, counts, peak and energy.
lattice.png       What was analyzed. Covered cells are black.
curve.png         Each family's histogram peak, as in figures 2.9 to 2.13 of Makthal's thesis.
map.png           The interaction map: each family's Gibbs energy at its offset.
cliques.png       The chosen families.
structure.png     The discriminative structure.
sample.png        With `refine`: a texture sampled from the fitted model.
Only the first images have pictures: as many as the request's `pictures`.
"""


def size(request: Analyze, count: int) -> int:
    """About how many bytes the archive takes."""
    return count * (100_000 + 8_000 * request.levels) + min(count, request.pictures) * 400_000


def shards(request: Analyze, count: int) -> list[range]:
    return split(count, 1 if request.refine else _SHARD_IMAGES)


def shard(task: Task[Analyze]) -> Json:
    request, rows = task.job.request, []
    items = load_items(task.plan().folder, ITEMS, task.items)
    with part(task) as zip_:
        for number, item in zip(task.items, items, strict=True):
            row: Json = {"image": item.name, "identity": item.identity, "status": "ok"}
            try:
                found = analysis.describe(read_image(task.job.uploads, item), request)
            except InputError as error:
                row["status"] = str(error)
            else:
                row |= _add(found, f"{number + 1:06}", number < request.pictures, zip_)
            rows.append(row)
            task.advance(1)
    store(task, rows)
    return {"ok": sum(row["status"] == "ok" for row in rows)}


def finish(task: Task[Analyze], zip_: PartWriter) -> Json:
    ok = sum(output.data["ok"] for output in task.outputs(STAGE))
    listed = list(itertools.islice(stored(task, STAGE), _LISTED))
    if not ok:
        first = listed[0]
        raise InputError(f"no image can be analyzed ({first['image']}: {first['status']})", "files")
    cells = ([row.get(column, "") for column in _COLUMNS] for row in stored(task, STAGE))
    zip_.add("images.csv", table.write(itertools.chain([_COLUMNS], cells)))
    return {"ok": ok, "failed": task.plan().data["images"] - ok, "structures": listed}


def _npz(**arrays: np.ndarray) -> bytes:
    """As `np.savez_compressed`, whose fixed level takes longer than the analysis and saves 8%."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zip_:
        for name, array in arrays.items():
            with zip_.open(f"{name}.npy", "w") as file:
                np.save(file, array)
    return buffer.getvalue()


def _add(found: analysis.Description, folder: str, pictured: bool, zip_: PartWriter) -> Json:
    """Add one image's files. Returns its fields of the result."""
    ranking, data = found.ranking, found.as_json()
    tables = _npz(
        offsets=ranking.offsets, counts=ranking.counts, peaks=ranking.peaks, energies=found.energies
    )
    files = {
        "data": zip_.add(f"{folder}/structure.json", json.dumps(data)),
        "histograms": zip_.add(f"{folder}/histograms.npz", tables),
    }
    pictures = analysis.pictures_of(found) if pictured else {}
    if found.refinement:
        pictures["sample"] = found.refinement.sample
    for name, pixels in pictures.items():
        files[name] = zip_.add(f"{folder}/{name}.png", images.encode(pixels))
    return {
        "read_as": found.read_as,
        "families": len(ranking.offsets),
        "kept": len(ranking.kept),
        "strongest": data["published"][:_STRONGEST],
        "folder": folder,
        "files": files,
    }
