"""The service as an operator runs it and as a client calls it."""

import contextlib
import functools
import hashlib
import io
import json
import os
import signal
import subprocess
import sys
import zipfile

import httpx
import psutil

from collarette.core import images
from collarette.core.synthesis.population import generate
from collarette.core.synthesis.spec import Spec
from collarette.worker import database
from collarette.worker.config import PREFIX, Config
from tests import zips
from tests.service.servers import free_ports, in_one_go, until

COLLARETTE = [sys.executable, "-P", "-m", "collarette.app.cli"]
WAIT = {"Prefer": "wait=240"}


class Client(httpx.Client):
    def start(self, path, **arguments):
        """POST, and return the accepted job."""
        response = self.post(path, **arguments)
        assert response.status_code == 202, response.text
        return response.json()

    def wait(self, job):
        """The job once it has ended."""
        return self.get(f"/jobs/{job['id']}", headers=WAIT).raise_for_status().json()

    def run(self, path, **arguments):
        """POST, and return the job, which must succeed."""
        job = self.start(path, headers=WAIT, **arguments)
        assert job["status"] == "succeeded", job
        return job

    def archive(self, job):
        """The job's download, checked."""
        content = self.get(f"/jobs/{job['id']}/download").raise_for_status().content
        archive = zipfile.ZipFile(io.BytesIO(content))
        assert archive.testzip() is None
        return archive

    def under_way(self, job):
        """Return once the job has made progress, and has more to make."""
        progress = until(
            lambda: (now := self.get(f"/jobs/{job['id']}").json()["progress"])["done"] and now
        )
        assert progress["done"] < progress["total"]


class Service:
    """`collarette serve`, and any `collarette worker`, each in a process group of its own.

    Keyword arguments are settings, as in `Service(tmp_path, api_keys="ann:key")`.
    """

    wrapper = ()
    """A command that runs each of the service's own."""

    def __init__(self, folder, workers=1, variables=(), **settings):
        self.folder, self.workers = folder, workers
        self.settings = {"data_dir": folder / "data"} | settings
        self.variables = dict(variables)
        (self.port,) = free_ports(1)
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = self.client_with(None)
        self.processes = []

    def __enter__(self):
        try:
            self.serve()
        except BaseException as error:
            self.__exit__(type(error))
            raise
        return self

    def __exit__(self, kind, *_):
        for process in self.processes:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        self.client.close()
        if kind:
            print(self.log()[-8000:])

    def client_with(self, key):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return Client(base_url=self.url, headers=headers, timeout=280, trust_env=False)

    def launch(self, *arguments, **settings):
        """Start a command of `collarette` with this service's settings."""
        ours = {PREFIX + name.upper(): str(v) for name, v in (self.settings | settings).items()}
        others = {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(
                [*self.wrapper, *COLLARETTE, *map(str, arguments)],
                env=others | ours | self.variables,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.processes.append(process)
        return process

    def serve(self):
        """Start the API and its workers, and wait until it answers."""
        self.api = self.launch("serve", "--port", self.port, "--workers", self.workers)

        def up():
            assert self.api.poll() is None, self.log()
            return self.client.get("/health?of=api").status_code == 200

        until(up, ignoring=[httpx.TransportError])

    def worker_processes(self):
        """The workers of every command that is running."""
        running = [psutil.Process(each.pid) for each in self.processes if each.poll() is None]
        return [child for parent in running for child in parent.children()]

    def log(self):
        return (self.folder / "log").read_text()

    def events(self):
        """The log, which must be JSON lines."""
        return [json.loads(line) for line in self.log().split("\n")[:-1]]

    def stored(self, pattern):
        """The paths that match, among the files of all jobs."""
        return in_one_go(lambda: set(self.settings["data_dir"].glob(f"files/jobs/{pattern}")))

    def files(self, job):
        """The paths of the job's stored files, within its folder."""
        folder = self.settings["data_dir"] / "files" / "jobs" / job["id"]
        return {
            os.path.relpath(f"{parent}/{name}", folder)
            for parent, _, names in os.walk(folder)
            for name in names
        }

    @functools.cached_property
    def engine(self):
        """The service's database."""
        return database.connect(Config.model_validate(self.settings))


@functools.cache
def eyes(identities=3, samples=2, seed=5):
    """Synthetic PNG files by `<identity>/<sample>.png`."""
    spec = Spec(identities=identities, samples=samples, seed=seed, difficulty="ideal")
    return {
        f"{sample.identity}/{sample.number}.png": images.encode(sample.eye.image)
        for sample in generate(spec)
    }


def upload(files):
    """httpx's `files` for a mapping of names to bytes."""
    return [("files", (name, data)) for name, data in files.items()]


def zipped(files):
    """httpx's `files` for one zip of them."""
    return upload({"eyes.zip": zips.zipped(files, zipfile.ZIP_STORED)})


def contents(archive):
    """A digest of each file in a zip, which must not hold a name twice."""
    digests = {name: hashlib.sha256(archive.read(name)).hexdigest() for name in archive.namelist()}
    assert len(digests) == len(archive.namelist())
    return digests


def problem(response, status):
    """The problem details of a response that must have that status."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == status
    return response.json()
