import json
import subprocess
import sys

import pytest

from tests.zips import unzipped


@pytest.fixture(scope="session")
def collarette(tmp_path_factory):
    """Runs the command, and gives its result and the files of its zip, or its error."""

    def run(*arguments, fails=False):
        folder = tmp_path_factory.mktemp("command")
        command = [sys.executable, "-m", "collarette.app.cli", *map(str, arguments)]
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


@pytest.fixture(scope="session")
def database(collarette):
    """The files of a small synthetic database."""
    spec = ["--identities", 4, "--samples", 2, "--seed", 5, "--camera", "close"]
    return collarette("synthesize", *spec, "--difficulty", "ideal", "--strips", "--label-maps")[1]
