import pytest
from hypothesis import settings

from collarette.core import synthesize
from collarette.core.threads import use_one_thread

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("quick")
use_one_thread()


@pytest.fixture(scope="session")
def close_samples():
    """Two well-lit samples of each of three eyes."""
    return list(synthesize(identities=3, samples=2, seed=11, camera="close", difficulty="ideal"))
