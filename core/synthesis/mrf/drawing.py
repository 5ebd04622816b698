"""One identity's texture."""

import numpy as np

from collarette.core.randomness import stream
from collarette.core.synthesis.mrf.model import Model
from collarette.core.synthesis.mrf.settings import Mrf
from collarette.core.synthesis.texture import Iris, Texture


def draw(model: Model, settings: Mrf, seed: int, identity: int, attempt: int) -> Iris:
    """The texture of one identity. Each attempt gives an unrelated one."""
    rng = stream(seed, "mrf", identity, attempt)
    count = len(model.values)
    profile = model.values[rng.integers(count)].mean(axis=1, keepdims=True)
    total, power = np.zeros((2, 64, 512), np.float32)
    window = np.outer(np.hanning(26)[1:-1], np.hanning(26)[1:-1]).astype(np.float32)
    for top in (0, 13, 27, 40):
        for left in range(0, 512, 16):
            strips, starts = rng.integers(count, size=8), rng.integers(488, size=8)
            boxes = [
                np.s_[s, top : top + 24, c : c + 24] for s, c in zip(strips, starts, strict=True)
            ]
            patch = model.values[max(boxes, key=lambda box: model.clear[box].sum())]
            columns = np.arange(left, left + 24) % 512
            total[top : top + 24, columns] += window * (patch - patch.mean(axis=1, keepdims=True))
            power[top : top + 24, columns] += window**2
    return Iris(Texture(profile + total / np.sqrt(power), model.photographed))
