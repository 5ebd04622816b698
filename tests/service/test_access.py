"""Nobody is let in."""

import pytest

from tests.service.conftest import KEYS
from tests.service.harness import Service, eyes, problem, upload
from tests.service.servers import until


@pytest.fixture(scope="module")
def anns(team):
    return team.client.start(
        "/localize", files=upload(eyes()), headers={"Prefer": "wait=240", "Idempotency-Key": "ours"}
    )


def test_every_route_but_health_needs_a_key(team):
    paths = team.client.get("/openapi.json").json()["paths"]
    assert len(paths) >= 10
    for stranger in (team.client_with(None), team.client_with("wrong")):
        for path in paths.keys() - {"/health"}:
            for method in paths[path]:
                response = stranger.request(method, path.replace("{", "").replace("}", ""))
                problem(response, 401)
                assert response.headers["www-authenticate"] == "Bearer"
    until(lambda: stranger.get("/health").json().get("workers") == 2)  # they start after the API


def test_an_owner_has_no_way_to_anothers_job(team, anns):
    own = team.other.run("/localize", files=upload(eyes()))["id"]

    def answers(job_id):
        path = f"/jobs/{job_id}"
        return [
            problem(team.other.get(path), 404),
            problem(team.other.get(f"{path}/download"), 404),
            problem(team.other.get(f"{path}/files/eyes.csv"), 404),
            problem(team.other.post(f"{path}/sign"), 404),
            problem(team.other.post(f"{path}/cancel"), 404),
            problem(team.other.delete(path), 404),
            problem(team.other.post("/synthesize", json={"source": job_id}), 422),
            problem(team.other.post("/validate", json={"database": job_id}), 422),
            *(
                problem(team.other.post("/validate", json={"database": own, field: job_id}), 422)
                for field in ("reference", "textures")
            ),
        ]

    assert answers(anns["id"]) == answers("0" * 32)
    assert anns["id"] not in team.other.get("/jobs").text
    bobs = team.other.start("/localize", files=upload(eyes()), headers={"Idempotency-Key": "ours"})
    assert bobs["id"] != anns["id"]
    assert team.client.wait(anns) == anns


def test_a_signed_link_opens_one_archive(team, anns):
    links, browser = team.client.post(anns["links"]["sign"]).json(), team.client_with(None)
    assert (
        browser.get(links["download"]).content == team.client.get(anns["links"]["download"]).content
    )
    assert browser.get(links["files"].format(path="eyes.csv")).is_success
    path, token = links["download"].split("?token=")
    another = team.client.run("/localize", files=upload(eyes()))
    for forged in (
        f"{path}?token=9{token}",
        f"{path}?token={token[:-1]}é",
        f"{path}?token=",
        f"{another['links']['download']}?token={token}",
        f"{anns['links']['self']}?token={token}",
    ):
        problem(browser.get(forged), 401)

    events = team.events()
    assert any(each.get("job") == anns["id"] and "succeeded" in each["message"] for each in events)
    for secret in (*KEYS.values(), token.split(".")[1], *eyes()):
        assert secret not in team.log()


def test_keys_change_and_the_data_stays(embedded, tmp_path):
    job = embedded.client.run("/localize", files=upload(eyes()))  # stored without keys
    same = {"data_dir": embedded.settings["data_dir"], "link_seconds": 1}
    with Service(tmp_path, 0, api_keys="default:old,eve:other", **same) as service:
        problem(service.client_with("other").get(job["links"]["self"]), 404)
        link = service.client_with("old").post(job["links"]["sign"]).json()["download"]
        until(lambda: "expired" in service.client.get(link).text)
    with Service(tmp_path, 0, api_keys="default:new", **same) as service:
        assert service.client_with("new").get(job["links"]["self"]).json() == job
        problem(service.client_with("old").get(job["links"]["self"]), 401)
        assert "not valid" in problem(service.client.get(link), 401)["detail"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "localhost.evil.example:8000"},
        {"Host": "127.0.0.1.evil.example"},
        {"Origin": "https://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
    ],
)
def test_without_keys_other_sites_are_refused(embedded, headers):
    problem(embedded.client.get("/jobs", headers=headers), 403)
    problem(embedded.client.post("/synthesize", json={}, headers=headers), 403)


def test_without_keys_its_own_page_is_served(embedded):
    for host in ("localhost:9000", "127.0.0.1", "[::1]:8000"):
        headers = {"Host": host, "Origin": f"http://{host}"}
        assert embedded.client.get("/jobs", headers=headers).is_success
