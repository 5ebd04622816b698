import hypothesis
import pytest
from hypothesis import strategies as st

from tests.service.harness import problem


@pytest.fixture(scope="module")
def stored(embedded):
    """A client, a job of several shards, and its whole download."""
    job = embedded.client.run("/synthesize", json={"identities": 12, "camera": "close"})
    return embedded.client, job, embedded.client.get(job["links"]["download"])


def test_the_download_says_its_size(stored):
    client, job, whole = stored
    assert int(whole.headers["content-length"]) == len(whole.content)
    assert whole.headers["content-type"] == "application/zip"
    head = client.head(job["links"]["download"])
    assert (head.headers["content-length"], head.content) == (whole.headers["content-length"], b"")


@hypothesis.given(st.floats(0, 0.999), st.integers(0, 10**7))
def test_a_range_is_that_part_of_the_whole(stored, where, more):
    client, job, whole = stored
    size = len(whole.content)
    first = int(where * size)
    part = client.get(job["links"]["download"], headers={"Range": f"bytes={first}-{first + more}"})
    assert part.status_code == 206
    assert part.headers["content-range"] == f"bytes {first}-{min(first + more, size - 1)}/{size}"
    assert part.content == whole.content[first : first + more + 1]


def test_ranges_at_the_edges(stored):
    client, job, whole = stored

    def get(range_, **headers):
        return client.get(job["links"]["download"], headers={"Range": range_} | headers)

    assert get("bytes=100-", **{"If-Range": whole.headers["etag"]}).content == whole.content[100:]
    assert get("bytes=100-", **{"If-Range": '"other"'}).status_code == 200
    assert get("bytes=-22").content == whole.content[-22:]
    assert get(f"bytes=-{10**25}").content == whole.content
    for ignored in ("bytes=5-1", "bytes=0-1,5-6", "lines=1-2", "bytes=-", f"bytes={'9' * 5000}-"):
        assert get(ignored).status_code == 200
    for outside in (f"bytes={len(whole.content)}-", f"bytes={10**25}-", "bytes=-0"):
        problem(get(outside), 416)
        assert get(outside).headers["content-range"] == f"bytes */{len(whole.content)}"


def test_single_files(stored):
    client, job, _ = stored
    archive = client.archive(job)
    image = next(name for name in archive.namelist() if name.startswith("images/"))
    for name, media_type in {image: "image/png", "eyes.csv": "text/csv"}.items():
        response = client.get(f"{job['links']['files']}/{name}")
        assert response.content == archive.read(name)
        assert response.headers["content-type"].startswith(media_type)
        assert response.headers["content-security-policy"].startswith("sandbox;")
        assert response.headers["x-content-type-options"] == "nosniff"
    for name in ("nothing.png", "%2e%2e/uploads/all", "%00", "images"):
        problem(client.get(f"{job['links']['files']}/{name}"), 404)
