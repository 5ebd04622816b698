"""Random streams that depend on what is drawn, never on the order of drawing."""

import hashlib

import numpy as np


def stream(seed: int, *purpose: str | int) -> np.random.Generator:
    """The generator for one purpose, such as `stream(seed, "capture", identity, sample)`."""
    digest = hashlib.blake2b(repr((seed, *map(str, purpose))).encode(), digest_size=16).digest()
    return np.random.Generator(np.random.PCG64(int.from_bytes(digest)))
