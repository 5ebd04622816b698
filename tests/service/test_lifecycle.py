"""Starting, stopping and killing the embedded service."""

import os
import signal
import stat

import psutil
import pytest

from tests.service.harness import Service, eyes, problem, upload
from tests.service.sabotage import SPEC, Sabotaged
from tests.service.servers import in_one_go, until


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.timeout(900)  # five starts
def test_a_job_outlives_every_way_of_ending_the_service(tmp_path, undisturbed):
    endings = [
        (os.killpg, signal.SIGKILL),
        (os.killpg, signal.SIGINT),  # Ctrl-C
        (os.kill, signal.SIGTERM),
        (os.kill, signal.SIGKILL),
    ]
    # With so long a lease, the job goes on only if a restart sees that its worker is dead.
    with Sabotaged(tmp_path, 1, lease_seconds=3600) as service:
        with service.in_mid_job() as (job, _):
            for send, number in endings:
                until((tmp_path / "paused").exists)
                (tmp_path / "paused").unlink()
                (worker,) = service.worker_processes()
                assert os.getpgid(worker.pid) == service.api.pid
                send(service.api.pid, number)
                status = service.api.wait(60)
                assert number == signal.SIGKILL or (status == 0 and gone(worker))
                until(lambda worker=worker: gone(worker))
                service.serve()
        assert service.outcome(job) == undisturbed
        assert "Traceback" not in service.log()


def test_a_short_job_overtakes_a_task_that_holds_the_only_worker(tmp_path, undisturbed):
    with Sabotaged(tmp_path, 1) as service:
        with service.in_mid_job() as (job, _):
            assert service.client.run("/localize", files=upload(eyes()))["result"]["ok"] == 6
            service.client.run("/synthesize", json=SPEC | {"identities": 1, "method": "pca"})
            assert service.client.get(job["links"]["self"]).json()["status"] == "running"
        assert service.outcome(job) == undisturbed
        assert not any("attempt" in each["message"] for each in service.events())


def test_a_hung_task_costs_its_worker(tmp_path):
    with Sabotaged(tmp_path, 1, stall_seconds=2) as service, service.fault("hang"):
        job = service.client.start("/synthesize", json=SPEC)
        until(lambda: "It stopped making progress" in service.log())
        assert any(
            each.get("job") == job["id"] and "stalled" in each["message"]
            for each in service.events()
        )


def test_files_are_private(embedded):
    embedded.client.run("/localize", files=upload(eyes()))
    data = embedded.settings["data_dir"]
    modes = in_one_go(lambda: {stat.S_IMODE(p.stat().st_mode) for p in (data, *data.glob("*"))})
    assert modes == {0o700, 0o600}


def test_it_listens_on_loopback_only(embedded):
    sockets = psutil.Process(embedded.api.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("arguments", "settings", "words"),
    [
        (["--host", "0.0.0.0"], {}, "Set COLLARETTE_API_KEYS"),
        ([], {"api_key": "ann:key"}, "Did you mean COLLARETTE_API_KEYS?"),
        ([], {}, "Cannot listen on 127.0.0.1"),
    ],
)
def test_a_refusal_to_start_is_one_line(embedded, tmp_path, arguments, settings, words):
    service = Service(tmp_path, **settings)
    assert service.launch("serve", "--port", embedded.port, *arguments).wait(120) == 1
    assert words in service.log()
    assert service.log().count("\n") == 1


def test_limits_and_health_without_workers(tmp_path):
    limits = {"max_open_jobs": 2, "max_upload_bytes": "2MB", "retention_days": 1e-5}
    with Service(tmp_path, 0, **limits) as service:
        client = service.client
        assert problem(client.get("/health"), 503)["detail"] == "No worker is alive."
        assert service.launch("worker", "--check").wait(120) == 1

        big = client.build_request("POST", "/localize", files=upload({"a.png": bytes(3 * 10**6)}))
        body, form = big.read(), {"Content-Type": big.headers["Content-Type"]}
        for content in (body, iter([body])):  # with a length, and chunked
            response = client.post("/localize", content=content, headers=form)
            assert "limit" in problem(response, 413)["detail"]
        assert not service.stored("*")

        first = client.start("/localize", files=upload(dict(list(eyes().items())[:1])))
        second = client.start("/synthesize", json=SPEC, headers={"Prefer": "wait=0.2"})
        assert (second["status"], second["started_at"]) == ("queued", None)
        refused = client.post("/synthesize", json=SPEC)
        assert "2 open jobs" in problem(refused, 429)["detail"]
        assert refused.headers["retry-after"]
        unfinished = client.post("/synthesize", json={"source": first["id"]})
        assert problem(unfinished, 409)["field"] == "source"
        assert 'collarette_jobs{kind="localize",status="queued"} 1' in client.get("/metrics").text

        assert service.files(first)
        client.post(first["links"]["cancel"]).raise_for_status()
        assert not service.files(first)
        until(lambda: client.get(first["links"]["self"]).status_code == 404)  # past the retention
        assert client.get(second["links"]["self"]).is_success
