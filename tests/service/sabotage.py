"""A service whose workers have the faults of saboteur/sitecustomize.py."""

import contextlib
import os
from pathlib import Path

from tests.service.harness import Service, contents
from tests.service.servers import until

SPEC = {"identities": 12, "samples": 2, "camera": "close", "seed": 3}


class Sabotaged(Service):
    def __init__(self, folder, workers, **settings):
        path = [str(Path(__file__).with_name("saboteur")), os.environ.get("PYTHONPATH")]
        variables = {"PYTHONPATH": os.pathsep.join(filter(None, path))}
        super().__init__(folder, workers, variables, **settings)

    @contextlib.contextmanager
    def fault(self, name):
        (self.folder / "fault").write_text(name)
        try:
            yield
        finally:
            (self.folder / "fault").unlink()

    @contextlib.contextmanager
    def in_mid_job(self, **request):
        """Yields a job, and the pid of a worker that is held in one of its shards."""
        paused = self.folder / "paused"
        paused.unlink(missing_ok=True)
        with self.fault("pause"):
            job = self.client.start("/synthesize", json=SPEC | request)
            yield job, until(lambda: int(paused.read_text()), ignoring=(OSError, ValueError))

    def outcome(self, job):
        """The contents of a job that must succeed, having counted each image once."""
        job = self.client.wait(job)
        assert job["status"] == "succeeded", job["error"]
        assert job["progress"] == {"done": 24, "total": 24}
        return contents(self.client.archive(job))
