import pytest

from collarette.core import synthesize
from collarette.core.analysis import detail_of
from collarette.core.localization import unwrap


@pytest.fixture(scope="session")
def strips():
    """Four strips of each of twelve eyes."""
    samples = synthesize(identities=12, samples=4, seed=21, camera="close")
    flat = [unwrap(sample.eye) for sample in samples]
    return [flat[first : first + 4] for first in range(0, len(flat), 4)]


@pytest.fixture(scope="session")
def eyes(strips):
    """The details of those strips."""
    return [[detail_of(strip) for strip in eye] for eye in strips]
