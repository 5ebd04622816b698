"""Eyes in, a synthetic database out."""

import subprocess
import zipfile

import numpy as np

from collarette.core import images
from tests.service.harness import COLLARETTE, contents, eyes, upload, zipped
from tests.service.servers import until
from tests.zips import parsed


def rows(archive):
    return parsed(archive.read("eyes.csv"))


def test_a_database_needs_no_upload(client):
    response = client.post("/synthesize", json={"identities": 10, "samples": 4})
    assert response.status_code == 202
    assert response.headers["location"] == response.json()["links"]["self"]
    job = client.wait(response.json())
    assert (job["kind"], job["status"], job["error"]) == ("synthesize", "succeeded", None)
    assert job["progress"] == {"done": 40, "total": 40}
    assert job["created_at"] <= job["started_at"] <= job["finished_at"]
    assert job["elapsed_seconds"] > 0
    assert job["request"]["seed"] == job["result"]["seed"]
    archive = client.archive(job)
    table = rows(archive)
    assert len(table) == 40
    assert len({row["identity"] for row in table}) == 10
    assert images.decode(archive.read(table[-1]["image"])).shape == (480, 640)
    assert set(np.unique(images.decode(archive.read(table[-1]["mask"])))) <= {0, 128, 255}


def test_a_database_is_learned_from_an_upload(service, client):
    source = client.run("/localize", files=zipped(eyes()))
    assert [row["status"] for row in rows(client.archive(source))] == ["ok"] * 6
    job = client.run("/synthesize", json={"source": source["id"], "identities": 2, "samples": 2})
    assert job["result"]["method"] == "mrf"
    assert len(rows(client.archive(job))) == 4
    # The plan's folder holds texture from the source.
    until(lambda: {path.split("/")[0] for path in service.files(job)} == {"draw", "finish"})
    assert "uploads/all" in service.files(source)


def test_one_seed_gives_the_same_files_everywhere(embedded, team, tmp_path):
    spec = {"identities": 8, "samples": 3, "seed": 11}
    options = [f"--{name}={value}" for name, value in spec.items()]
    subprocess.run([*COLLARETTE, "synthesize", *options, "-o", tmp_path / "out.zip"], check=True)
    expected = contents(zipfile.ZipFile(tmp_path / "out.zip"))
    for service in (embedded, team):  # one worker, and two
        job = service.client.run("/synthesize", json=spec)
        assert contents(service.client.archive(job)) == expected


def test_a_bad_image_fails_only_its_row(client):
    good = next(iter(eyes().values()))
    job = client.run("/localize", files=zipped({"a/good.png": good, "a/cut.png": good[:2000]}))
    statuses = {row["image"]: row["status"] for row in rows(client.archive(job))}
    assert statuses["a/good.png"] == "ok"
    assert statuses["a/cut.png"] not in ("ok", "")


def test_more_loose_files_than_a_form_usually_takes(embedded):
    name, data = next(iter(eyes().items()))
    notes = {f"note{number}.txt": b"text" for number in range(1200)}
    job = embedded.client.run("/localize", files=upload(notes | {name: data}))
    assert (job["result"]["ok"], job["result"]["skipped"]) == (1, 1200)
