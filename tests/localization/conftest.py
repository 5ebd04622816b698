import pytest

from collarette.core import synthesize


@pytest.fixture(scope="session")
def eyes():
    """Ordinary eyes from both cameras, with their exact geometry."""
    return [
        sample.eye
        for camera in ("close", "vga")
        for sample in synthesize(identities=6, samples=1, seed=3, camera=camera)
    ]


@pytest.fixture(scope="session")
def eye(close_samples):
    return close_samples[0].eye
