"""Input at and past the real limits, to a service under caps; and a disk that is really full."""

import contextlib
import functools
import subprocess
from pathlib import Path

import psutil
import pytest

from collarette.core import limits
from tests.oversized import blank, bomb, claiming, numbered
from tests.service.harness import Service, contents, eyes, problem, upload
from tests.service.sabotage import SPEC, Sabotaged
from tests.service.servers import until

MEBIBYTE = bytes(2**20)
SLOWEST = {"search": "exhaustive", "iterations": 20, "neighbourhood": 23, "primitive_size": 45}
ROOM_BYTES, ROOM_SECONDS = 600 * 2**20, 20
"""What one request may add to the API's memory and CPU time before the kernel stops it."""


@pytest.fixture(scope="module")
def unmanned(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("limits"), 0) as service:
        service.client.start("/localize", files=upload(eyes()))  # so that its libraries are loaded
        yield service


@pytest.fixture
def capped(unmanned):
    api = psutil.Process(unmanned.api.pid)
    caps = {
        psutil.RLIMIT_DATA: api.memory_info().data + ROOM_BYTES,
        psutil.RLIMIT_CPU: round(sum(api.cpu_times()[:2])) + ROOM_SECONDS,
    }
    for resource, cap in caps.items():
        api.rlimit(resource, (cap, psutil.RLIM_INFINITY))
    return unmanned.client


def with_sheet(data, repeats):
    return {"a.png": blank("L", (8, 8)), "b.zip": bomb(["labels.csv"], data, repeats)}


PAST = {
    "pixels": lambda: {"a.png": claiming(60_000)},
    "400 MiB": lambda: {"a.zip": bomb(["a.png"], MEBIBYTE, 401)},
    "250,000 images": lambda: {"a.zip": bomb(numbered(limits.UPLOADED_IMAGES + 1, "{}.png"), b"x")},
    "1,000,000 files": lambda: {"a.zip": bomb(numbered(limits.ENTRIES + 1, "{}"), b"x")},
    "200 GiB": lambda: {"a.zip": bomb(numbered(600, "{}.png"), MEBIBYTE, 399)},
    "256 MiB": lambda: with_sheet(MEBIBYTE, 300),
    "2,500,000 lines": lambda: with_sheet(b"\n" * 2**20, 3),
}


@pytest.mark.parametrize("limit", PAST)
def test_an_upload_past_a_limit_is_refused(capped, limit):
    assert limit in problem(capped.post("/localize", files=upload(PAST[limit]())), 413)["detail"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (lambda: {"a.zip": bomb(["a.png"], MEBIBYTE, 2000, size=100)}, "damaged"),
        (lambda: with_sheet(b"," * 2**20, 100), "longer than"),
    ],
)
def test_a_file_that_is_not_what_it_claims_is_refused(capped, files, words):
    assert words in problem(capped.post("/localize", files=upload(files())), 422)["detail"]


@pytest.mark.parametrize(
    "files",
    [
        lambda: {"a.png": blank("RGBA", (10_000, 10_000))},
        lambda: {"a.zip": bomb(numbered(50_000, "{0}/{0}.png"), next(iter(eyes().values())))},
        lambda: {"a.zip": bomb(numbered(500, "{}.png"), MEBIBYTE, 399)},
    ],
)
def test_a_large_upload_within_the_limits_is_accepted(capped, files):
    capped.delete(capped.start("/localize", files=upload(files()))["links"]["self"])


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ({"identities": 10**6 + 1}, "identities"),
        ({"identities": 10**6, "samples": 3}, "at most 2,000,000"),
        ({"method": "pca", "pca": {"components": 10**9}}, "pca.components"),
        ({"method": "mrf", "mrf": {"primitives": 10**9}}, "mrf.primitives"),
        ({"method": "mrf", "mrf": SLOWEST}, "the limit is 30 s"),
        ({"capture": {"defocus": [0, 10**9]}}, "capture.defocus"),
    ],
)
def test_a_spec_past_a_limit_is_refused(capped, spec, words):
    assert words in problem(capped.post("/synthesize", json=spec), 422)["detail"]


class OnSmallDisk(Sabotaged):
    """Its data folder is a 48 MB file system, which only its own processes see."""

    wrapper = (
        *("unshare", "--map-root-user", "--mount", "sh", "-c"),
        'mkdir -p data && mount -t tmpfs -o size=48m,mode=700 small data && exec "$0" "$@"',
    )

    @property
    def data(self):
        return Path(f"/proc/{self.api.pid}/cwd/data")

    @contextlib.contextmanager
    def full(self):
        until((self.data / "collarette.db-reserve").exists)
        filler = self.data / "filler"
        with pytest.raises(OSError, match="No space"):
            filler.write_bytes(50 * MEBIBYTE)
        try:
            yield
        finally:
            filler.unlink()


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run([*OnSmallDisk.wrapper, "true"], cwd=tmp_path).returncode:
        pytest.skip("this system allows no private mounts")
    # More than SQLite's reserve and a failed job give back, so that a full disk stays full.
    return functools.partial(OnSmallDisk, tmp_path, spare_disk_bytes="10MB")


def test_a_disk_that_fills_under_sqlite_loses_nothing(small_disk, undisturbed):
    with small_disk(workers=1) as service:
        client = service.client
        earlier = client.run("/synthesize", json=SPEC)
        assert "disk" in problem(client.post("/synthesize", json={"samples": 99}), 422)["detail"]
        with contextlib.ExitStack() as later:
            with service.in_mid_job(identities=150) as (job, _):
                later.enter_context(service.full())
            failed = client.wait(job)
            assert (failed["status"], failed["error"]["status"]) == ("failed", 507)
            assert "disk" in client.post("/localize", files=upload(eyes())).json()["detail"]
            assert contents(client.archive(earlier)) == undisturbed
        until(lambda: client.get("/health").is_success)
        assert contents(client.archive(client.run("/synthesize", json=SPEC))) == undisturbed


def test_a_job_can_be_deleted_to_make_room_on_a_full_disk(small_disk):
    with small_disk(workers=0) as service:
        job = service.client.start("/localize", files=upload(eyes()))
        with service.full():
            assert "database" in problem(service.client.delete(job["links"]["self"]), 503)["detail"]
            assert service.client.delete(job["links"]["self"]).status_code == 204
