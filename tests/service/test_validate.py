import json
import subprocess

import pytest

from tests.service.harness import COLLARETTE, eyes, problem, zipped
from tests.zips import write_folder

SPEC = {"identities": 3, "samples": 2, "seed": 5, "difficulty": "ideal"}


def test_a_database_is_validated_against_a_reference(client):
    database = client.run("/synthesize", json=SPEC)
    real = eyes(1, 1, seed=5) | eyes(2, 2, seed=6)  # the first is in the database
    renamed = {f"patient{name}": data for name, data in real.items()}
    reference = client.run("/localize", files=zipped(renamed))
    job = client.run("/validate", json={"database": database["id"], "reference": reference["id"]})
    result = job["result"]
    assert result["leaks"] == [next(iter(real)).split("/")[0]] and result["verdict"] == "fail"
    assert result["duplicates"] == [] and result["matchers"]["gabor"]["eer"] == 0
    assert result["closest_to_reference"][0]["second"]["image"] == next(iter(renamed))
    archive = client.archive(job)
    assert not any(b"patient" in archive.read(name) for name in archive.namelist())
    page = client.get(f"/jobs/{job['id']}/files/report.html")
    assert page.headers["content-type"].startswith("text/html") and result["summary"] in page.text


def test_a_database_leaks_into_itself(embedded):
    database = embedded.client.run("/localize", files=zipped(eyes(2, 1)))
    both = dict.fromkeys(("database", "reference"), database["id"])
    assert len(embedded.client.run("/validate", json=both)["result"]["leaks"]) == 2


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({}, "database"),
        ({"database": "x", "threshold": 2}, "threshold"),
        ({"database": "x"}, "no such job"),
    ],
)
def test_a_bad_request_names_its_fault(embedded, body, named):
    assert named in json.dumps(problem(embedded.client.post("/validate", json=body), 422))


def test_the_command_validates_a_folder(tmp_path):
    write_folder(tmp_path / "eyes", eyes(2, 2))
    command = [*COLLARETTE, "validate", "eyes", "--reference", "eyes", "-o", "out.zip", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    result = json.loads(done.stdout)
    assert result["verdict"] == "fail" and len(result["leaks"]) == 2
    assert result["summary"] in done.stderr and (tmp_path / "out.zip").exists()
