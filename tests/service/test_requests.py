"""What clients send, well and badly."""

import codecs
import concurrent.futures
import json
import secrets
import socket

import pytest

from tests.service.harness import WAIT, eyes, problem, upload, zipped
from tests.service.servers import until

TINY = {"identities": 1, "samples": 1, "camera": "close"}
FORM = {"Content-Type": "multipart/form-data; boundary=b"}


def one_eye():
    return next(iter(eyes().values()))


def part(disposition, data=b"x"):
    return b"--b\r\nContent-Disposition: form-data; " + disposition + b"\r\n\r\n" + data + b"\r\n"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("notes.txt", lambda: b"hello", "not a BMP, PNG"),
        ("empty.png", lambda: b"", "empty"),
        ("cut.png", lambda: one_eye()[:2000], "cut off"),
    ],
)
def test_an_unusable_file_is_named_with_its_fault(client, name, data, cause):
    detail = problem(client.post("/localize", files=upload({name: data()})), 422)["detail"]
    assert name in detail
    assert cause in detail


def test_a_misspelt_field_is_named(client):
    refusal = problem(client.post("/synthesize", json={"identites": 3, "samples": 0}), 422)
    assert {fault["field"] for fault in refusal["errors"]} == {"identites", "samples"}
    assert "did you mean identities" in refusal["detail"]
    response = client.post("/localize", files=upload({"a.png": one_eye()}), data={"overlay": "1"})
    assert "did you mean overlays" in problem(response, 422)["detail"]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b"{", 400),
        (b"\xff\xfe\xfd", 400),
        (b"[" * 100_000, 400),
        (b'{"seed": 1' + b"0" * 5000 + b"}", 400),
        (b" " * 2**21, 413),
        (b"[]", 422),
        (b"null", 422),
        (b'{"seed": 1e999}', 422),
        (b'{"seed": NaN}', 422),
        (b'{"seed": 1, "seed": 2}', 422),
        (b'{"identities": 100000000000000000000}', 422),
        (b'{"source": "\\u0000"}', 422),
        (b'{"source": "\\ud800"}', 422),
        (b'{"\\ud800": 1}', 422),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_json(client, body, status):
    problem(client.post("/synthesize", content=body), status)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b"not multipart", 400),
        (part(b'name="files"; filename="a.png"'), 400),
        (b"--b--\r\n", 422),
        (b"--b\r\n\r\nx\r\n--b--", 422),
        (part(b'name="file"; filename="a.png"') + b"--b--", 422),
        (part(b'name="files"') + b"--b--", 422),
        (part(b'name="files"; filename=""', b"") + b"--b--", 422),
        (part(b'name="files"; filename="\xff\x00"') + b"--b--", 422),
        (part(b'name="method"', b"\xff") + b"--b--", 422),
        (part(b'name="method"', bytes(10**5)) + b"--b--", 413),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_multipart(client, body, status):
    problem(client.post("/localize", content=body, headers=FORM), status)


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("POST", "/localize", 415),
        ("GET", "/nothing", 404),
        ("PUT", "/jobs", 405),
        ("GET", "/jobs/%00", 404),
        ("DELETE", "/jobs/%00", 404),
        ("POST", "/jobs/%ff/cancel", 404),
        ("GET", f"/jobs/{'0' * 32}/download", 404),
        ("GET", "/jobs?cursor=%00", 422),
        ("GET", f"/jobs?limit={10**30}", 422),
        ("GET", "/jobs?status=done", 422),
        ("GET", "/jobs?staus=failed", 422),
    ],
)
def test_bad_requests(client, method, path, status):
    problem(client.request(method, path), status)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_as_windows_saves_it_and_curl_sends_it(embedded, encoding):
    body = codecs.encode(json.dumps(TINY, indent=1).replace("\n", "\r\n"), encoding)
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    job = embedded.client.start("/synthesize", content=body, headers=headers)
    assert job["request"]["camera"] == "close"


def test_a_hostile_name_stays_text(service, client):
    name = "../../=cmd|' /C calc'!A0\u202e<script>é.png"
    job = client.run("/localize", files=upload({name: one_eye()}))
    assert "calc" in job["result"]["eyes"][0]["image"]
    assert "calc" not in str([service.files(job), client.archive(job).namelist(), service.log()])


def test_a_job_too_large_for_the_disk_is_refused(embedded):
    spec = {"identities": 10**6, "samples": 2, "format": "bmp", "strips": True}
    room = embedded.client.get("/metrics").text.split("\ncollarette_room_bytes ")[1].split()[0]
    if float(room) > 6e11:
        pytest.skip("the largest job fits on this disk")
    assert "disk" in problem(embedded.client.post("/synthesize", json=spec), 422)["detail"]


def test_an_upload_that_is_cut_off_leaves_nothing(embedded):
    head = (
        "POST /localize HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n"
        f"Content-Type: {FORM['Content-Type']}\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", embedded.port)) as connection:
        connection.sendall(head.encode() + part(b'name="files"; filename="a"', bytes(3 * 10**6)))
        (arriving,) = until(lambda: embedded.stored("*/uploads/*.partial"))
    until(lambda: not arriving.parent.parent.exists())


def test_a_repeated_request_is_one_job(client):
    key = {"Idempotency-Key": secrets.token_hex()}
    with concurrent.futures.ThreadPoolExecutor(6) as pool:  # the spec has no seed
        jobs = list(
            pool.map(lambda _: client.start("/synthesize", json=TINY, headers=key), range(6))
        )
    assert len({(job["id"], job["request"]["seed"]) for job in jobs}) == 1
    changed = client.post("/synthesize", json=TINY | {"samples": 2}, headers=key)
    assert problem(changed, 422)["field"] == "Idempotency-Key"
    assert client.start("/synthesize", json=TINY)["request"]["seed"] != jobs[0]["request"]["seed"]


def test_a_repeated_upload_is_one_job_stored_once(service, client):
    key, files = {"Idempotency-Key": secrets.token_hex()}, upload({"a.png": one_eye()})
    first = client.start("/localize", files=files, headers=key | WAIT)
    stored = service.stored("*/uploads")
    assert client.start("/localize", files=files, headers=key) == first
    altered = upload({"a.png": one_eye()[:-1] + b"!"})
    problem(client.post("/localize", files=altered, headers=key), 422)
    assert service.stored("*/uploads") <= stored


def test_a_source_must_be_a_localize_job(client):
    job = client.run("/synthesize", json=TINY)
    for source in (job["id"], "0" * 32, "/etc"):
        refusal = problem(client.post("/synthesize", json={"source": source}), 422)
        assert refusal["field"] == "source"


def test_pages_hold_each_job_once(client):
    made = [client.run("/localize", files=zipped({"a.png": one_eye()}))["id"] for _ in range(5)]
    listed, query = [], {"limit": 2, "kind": "localize", "status": "succeeded"}
    while True:
        page = client.get("/jobs", params=query).json()
        listed += page["items"]
        if not (cursor := page["next_cursor"]):
            break
        query["cursor"] = cursor
    ids = [job["id"] for job in listed]
    assert ids[:5] == made[::-1]
    assert len(ids) == len(set(ids))
    assert {(job["kind"], job["status"]) for job in listed} == {("localize", "succeeded")}


def test_a_short_job_does_not_wait_for_a_long_one(client):
    long = client.start("/synthesize", json={"identities": 5000, "camera": "close"})
    client.under_way(long)
    with concurrent.futures.ThreadPoolExecutor(60) as pool:  # more than the server has threads
        try:
            waits = [pool.submit(client.wait, long) for _ in range(60)]
            short = client.run("/localize", files=upload({"a.png": one_eye()}))
        finally:
            assert client.post(long["links"]["cancel"]).json()["status"] == "cancelled"
    assert {wait.result()["status"] for wait in waits} == {"cancelled"}
    assert client.post(long["links"]["cancel"]).is_success
    problem(client.post(f"/jobs/{short['id']}/cancel"), 409)
