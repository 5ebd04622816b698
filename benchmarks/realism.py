"""How far synthetic eyes are from real ones, as a pretrained vision model sees them.

    python -m benchmarks.realism REAL [--strips] [--learn] [--spec JSON ...] [--against FOLDER ...]

REAL holds `<identity>/<file>`, and with `--learn` it is also the source. Each spec gives 100 images
of as many eyes; `--against` adds other real sets, for scale. The distance is 100 times the squared
distance between two sets' mean unit DINOv2-small embeddings. With `--strips` it is taken on the
first 50 degrees of each strip that the localizer cuts, where lids seldom reach.

It needs `torch` and `transformers`, which nothing else does, and downloads the model.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import Dinov2Model

from benchmarks.common import attempt, real_eyes
from collarette.core import Spec, localization, read_image
from collarette.core.eye import Grey
from collarette.core.synthesis import population, sources

IMAGES = 100
SEEN = (280, 224)
SECTOR = (0, 5, 72, 51)
"""Left, top, right and bottom in a strip. The rows leave out the ruff and the limbus."""


def sample_of(folder: Path) -> list[Grey]:
    paths = np.random.default_rng(0).permutation(sorted(folder.glob("*/*")))
    return [localization.as_grey(read_image(path)) for path in paths[:IMAGES]]


def centroid(model: Dinov2Model, pictures: Sequence[Grey], strips: bool) -> np.ndarray:
    """The mean unit embedding. Each picture is first brought to a mean of 0 and an sd of 1."""
    if strips:
        pictures = [localization.unwrap(eye).pixels for eye in map(attempt, pictures) if eye]
    box = SECTOR if strips else None
    seen = np.array(
        [Image.fromarray(each).resize(SEEN, Image.Resampling.LANCZOS, box) for each in pictures],
        np.float32,
    )
    seen -= seen.mean(axis=(1, 2), keepdims=True)
    seen /= seen.std(axis=(1, 2), keepdims=True)
    batches = torch.from_numpy(np.repeat(seen[:, None], 3, axis=1)).split(10)
    with torch.no_grad():
        vectors = np.vstack([model(batch).pooler_output.numpy() for batch in batches])
    return np.mean(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    parser.add_argument("--spec", type=json.loads, nargs="+", default=[{}])
    parser.add_argument("--against", type=Path, nargs="+", default=[])
    parser.add_argument("--learn", action="store_true")
    parser.add_argument("--strips", action="store_true")
    given = parser.parse_args()
    model = Dinov2Model.from_pretrained("facebook/dinov2-small")
    real = centroid(model, sample_of(given.real), given.strips)

    def report(name: object, pictures: Sequence[Grey]) -> None:
        gap = centroid(model, pictures, given.strips) - real
        print(f"{100 * gap @ gap:.1f}\t{name}", flush=True)

    source = sources.study(list(real_eyes(given.real))) if given.learn else None
    for fields in given.spec:
        spec = Spec(**{"identities": IMAGES, "samples": 1, "seed": 1} | fields)
        samples = population.generate(spec, population.prepare(spec, source))
        report(json.dumps(fields), [sample.eye.image for sample in samples])
    for folder in given.against:
        report(folder, sample_of(folder))


if __name__ == "__main__":
    main()
