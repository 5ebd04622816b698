import concurrent.futures
import json
import unicodedata
import uuid
from urllib.parse import quote

import pytest
import sqlalchemy as sa

from collarette.core import analysis, images
from collarette.core.analysis import matcher, profiles
from collarette.worker.database import reading
from collarette.worker.users import enrolment, gallery, records, tables
from tests.service.harness import WAIT, eyes, problem, upload, zipped
from tests.service.servers import in_one_go, until


def photo(eye, sample):
    return list(eyes(3, 6, seed=31).values())[6 * eye + sample]


def photos(eye, *samples):
    return upload({f"{eye}-{sample}.png": photo(eye, sample) for sample in samples})


def strip(eye, sample):
    return analysis.strip_of(images.decode(photo(eye, sample)))


def path(user):
    return f"/users/{quote(user, safe='')}"


def enrol(client, user, files):
    return client.run("/analyze", files=files, data={"user": user, "pictures": 0})


def found(client, eye):
    candidates = client.run("/identify", files=photos(eye, 5))["result"]["candidates"]
    return [candidate["user"] for candidate in candidates]


def everything(service):
    """All that the service holds: its files, its log and its tables."""
    held = in_one_go(lambda: [f.read_bytes() for f in service.folder.rglob("*") if f.is_file()])
    with reading(service.engine) as connection:
        for table in tables.metadata.tables.values():
            cells = (cell for row in connection.execute(table.select()) for cell in row)
            held += [cell if isinstance(cell, bytes) else repr(cell).encode() for cell in cells]
    return b"".join(held)


@pytest.fixture(autouse=True)
def no_users_left(client):
    yield
    for item in client.get("/users?limit=1000").json()["items"]:
        assert client.delete(path(item["user"])).status_code == 204


@pytest.fixture
def owner(service):
    """The owner of `client`."""
    return "ann" if hasattr(service, "other") else "default"


def test_a_user_is_enrolled_read_verified_and_identified(client):
    name = "Zoë/../left eye %2F?'\""
    job = client.run("/analyze", files=photos(0, 0, 1), data={"user": name, "pictures": 1})
    assert job["result"]["enrolment"]["enrolled"] == 2
    assert "000001/curve.png" in client.archive(job).namelist()

    user = client.get(path(unicodedata.normalize("NFD", name))).json()
    assert (user["user"], user["images"], len(user["cliques"])) == (name, 2, 450)
    assert set(user["cliques"][0]) == {"zone", "offset", "strength", "potentials"}
    assert images.decode(client.get(path(name), params={"format": "png"}).content).ndim == 3

    same, other = (
        client.run("/verify", files=photos(eye, 5), data={"user": name})["result"] for eye in (0, 1)
    )
    assert (same["match"], other["match"]) == (True, False)
    assert same["distance"] < same["threshold"] < other["distance"]
    assert (found(client, 0), found(client, 1)) == ([name], [])


def test_further_images_update_a_user_and_another_eye_is_refused(client):
    enrol(client, "ann", photos(0, 0))
    before = client.get("/users/ann").json()
    mixed = enrol(client, "ann", photos(0, 0, 1) + photos(1, 0))["result"]["enrolment"]
    assert (mixed["enrolled"], mixed["known"], mixed["refused"]) == (1, 1, 1)
    assert mixed["refusals"][0]["image"] == "1-0.png"
    assert "different eye" in mixed["refusals"][0]["reason"]
    after = client.get("/users/ann").json()
    assert after["images"] == 2
    assert after["cliques"] != before["cliques"]

    job = client.start("/analyze", files=photos(1, 1), data={"user": "ann"}, headers=WAIT)
    assert job["status"] == "failed"
    assert "different eye" in job["error"]["detail"]
    assert client.get("/users/ann").json() == after


def test_a_labelled_upload_is_enrolled_and_listed_in_pages(client):
    files = {f"eye{eye}/{sample}.png": photo(eye, sample) for eye in range(3) for sample in (0, 1)}
    job = client.run("/analyze", files=zipped(files), data={"enroll": "true"})
    assert (job["result"]["enrolment"]["users"], job["result"]["ok"]) == (3, 6)
    first = client.get("/users", params={"limit": 2}).json()
    last = client.get("/users", params={"limit": 2, "cursor": first["next_cursor"]}).json()
    assert [item["user"] for item in first["items"] + last["items"]] == ["eye0", "eye1", "eye2"]
    assert (first["total"], last["next_cursor"]) == (3, None)

    result = client.run("/identify", files=photos(2, 4) + photos(0, 4, 5))["result"]
    assert sorted(candidate["user"] for candidate in result["candidates"]) == ["eye0", "eye2"]
    assert result["candidates"][0]["distance"] <= result["candidates"][1]["distance"]
    assert [row["candidates"][0]["user"] for row in result["images"]] == ["eye0", "eye0", "eye2"]
    assert result["threshold"] == pytest.approx(matcher.threshold(1e-4 / 3 / 3))


def test_enrolments_at_once_lose_nothing_and_twice_is_once(service, owner):
    offered = [strip(0, sample) for sample in range(6)] * 2
    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        outcomes = pool.map(
            lambda s: enrolment.enrol(service.engine, owner, "ann", [s])[0], offered
        )
    assert sorted(outcomes) == [enrolment.KNOWN] * 6 + [enrolment.ENROLLED] * 6

    user = records.find(service.engine, owner, "ann")
    held = enrolment._strips_of(service.engine, user)
    assert {s.pixels.tobytes() for s in held} == {s.pixels.tobytes() for s in offered}
    assert user.images == len(held) == 6
    assert user.template == profiles.profile_of(list(map(analysis.detail_of, held))).template


def test_deleting_a_user_leaves_no_trace(service, client, owner):
    name = f"gone-{uuid.uuid4().hex}"
    files = {f"{name}/{n}.png": photo(eye, n) for n, eye in enumerate((0, 0, 2))}
    bulk = client.run(
        "/analyze", files=zipped(files | {"stays/0.png": photo(1, 0)}), data={"enroll": "true"}
    )
    assert bulk["result"]["enrolment"]["refusals"][0]["user"] == name
    own = [
        enrol(client, name, photos(0, 3)),
        client.run("/verify", files=photos(0, 4), data={"user": name}),
    ]
    assert found(client, 0) == [name]
    user = records.find(service.engine, owner, name)
    stored = (user.sketch, user.template, user.cliques, images.encode(strip(0, 3).pixels))
    traces = [name.encode(), *(blob[700:732] for blob in stored)]
    assert all(map(everything(service).__contains__, traces))

    assert client.delete(path(name)).status_code == 204
    until(lambda: not any(map(everything(service).__contains__, traces)))
    problem(client.get(path(name)), 404)
    for job in own:
        problem(client.get(f"/jobs/{job['id']}"), 404)
    assert client.archive(bulk).namelist()
    assert (found(client, 0), found(client, 1)) == ([], ["stays"])

    again = enrolment.enrol(service.engine, owner, name, [strip(0, 0)], (bulk["id"], 0))
    assert again == ["the user was deleted while the job ran"]
    problem(client.get(path(name)), 404)


def test_an_idle_index_forgets_a_deleted_user(service, client, owner):
    enrol(client, "ann", photos(0, 0))
    with gallery.opened(service.engine, owner) as everyone:
        assert len(everyone.index) == 1
    client.delete("/users/ann")
    until(lambda: len(everyone.index) == 0)


def test_probes_are_erased_when_their_job_ends(service, client):
    enrol(client, "ann", photos(0, 0))
    for route, data in (("/verify", {"user": "ann"}), ("/identify", {})):
        job = client.run(route, files=photos(0, 5), data=data)
        until(lambda job=job: all(name.startswith("finish/") for name in service.files(job)))
        archive = client.archive(job)
        assert archive.namelist() == ["README.txt", "summary.json"]
        assert "ann" not in json.dumps(json.loads(archive.read("summary.json")))


@pytest.mark.parametrize("first_use", ["read", "identify"])
def test_a_user_of_another_version_is_rebuilt_from_their_strips(service, client, owner, first_use):
    enrol(client, "ann", photos(0, 0, 1))
    before = client.get("/users/ann").json()
    with service.engine.begin() as connection:
        old = {"version": 0, "sketch": b"", "template": b"", "cliques": b""}
        revision = records.next_revision(connection, owner)
        connection.execute(
            sa.update(tables.users).filter_by(name="ann").values(revision=revision, **old)
        )
    if first_use == "identify":
        assert found(client, 0) == ["ann"]
    assert client.get("/users/ann").json() == before


@pytest.mark.parametrize("service", ["team"], indirect=True)
def test_owners_do_not_see_each_others_users(service, client):
    enrol(client, "shared", photos(0, 0))
    other = service.other
    assert other.get("/users").json()["items"] == []
    assert found(other, 0) == []
    problem(other.get("/users/shared"), 404)
    problem(other.delete("/users/shared"), 404)
    problem(other.post("/verify", files=photos(0, 1), data={"user": "shared"}), 404)

    enrol(other, "shared", photos(1, 0))
    assert other.delete("/users/shared").status_code == 204
    assert found(client, 0) == ["shared"]


def test_bad_requests_name_their_cause(client):
    def refusal(route, status, **data):
        return problem(client.post(route, files=photos(0, 0), data=data), status)["detail"]

    assert "no such user" in refusal("/verify", 404, user="nobody")
    assert "user" in refusal("/verify", 422)
    assert "control characters" in refusal("/analyze", 422, user="a\0b")
    assert "URL" in refusal("/analyze", 422, user="..")
    assert "texture" in refusal("/analyze", 422, user="ann", read_as="texture")
    assert "false_match_rate" in refusal("/identify", 422, false_match_rate=0)
    unlabelled = client.post("/analyze", files=upload({"x.png": photo(0, 0)}), data={"enroll": 1})
    assert "labelled" in problem(unlabelled, 422)["detail"]
    problem(client.get("/users/a%00b"), 404)

    blank = upload({"blank.png": images.encode(images.decode(photo(0, 0)) * 0)})
    job = client.start("/identify", files=blank, headers=WAIT)
    assert (job["status"], job["error"]["field"]) == ("failed", "files")
