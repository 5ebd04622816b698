import pytest


@pytest.fixture(scope="session")
def database(collarette):
    """The files of a small synthetic database."""
    spec = ["--identities", 4, "--samples", 2, "--seed", 5, "--camera", "close"]
    return collarette("synthesize", *spec, "--difficulty", "ideal", "--strips", "--label-maps")[1]
