import json
import subprocess

import pytest
from hypothesis import settings

from collarette.core import synthesize
from collarette.core.threads import use_one_thread
from tests.service.harness import COLLARETTE
from tests.zips import unzipped

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("quick")
use_one_thread()


@pytest.fixture(scope="session")
def close_samples():
    """Two well-lit samples of each of three eyes."""
    return list(synthesize(identities=3, samples=2, seed=11, camera="close", difficulty="ideal"))


@pytest.fixture(scope="session")
def collarette(tmp_path_factory):
    """Runs the command, and gives its result and the files of its zip, or its error."""

    def run(*arguments, fails=False):
        folder = tmp_path_factory.mktemp("command")
        command = [*COLLARETTE, *map(str, arguments)]
        done = subprocess.run(
            [*command, "--json", "-o", "out.zip"], cwd=folder, capture_output=True, text=True
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert bool(done.returncode) == fails, done.stderr
        assert [path.name for path in folder.iterdir()] == ([] if fails else ["out.zip"])
        if fails:
            return done.stderr
        return json.loads(done.stdout), unzipped((folder / "out.zip").read_bytes())

    return run
