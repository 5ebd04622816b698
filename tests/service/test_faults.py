"""Faults in mid-job, on Postgres and Redis. A job ends with the right pixels or a clear error."""

import os
import signal

import httpx
import psutil
import pytest
import redis

from tests.service.harness import eyes, problem, upload
from tests.service.sabotage import SPEC, Sabotaged
from tests.service.servers import Postgres, Redis, until


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """An API without workers, and a `collarette worker` with two."""
    with Postgres() as postgres, Redis() as broker:
        urls = {"database_url": postgres.new_database(), "broker_url": broker.url}
        with Sabotaged(tmp_path_factory.mktemp("faults"), 0, lease_seconds=4, **urls) as service:
            service.postgres, service.redis = postgres, broker
            service.launch("worker", "--workers", 2)
            yield service


@pytest.fixture(autouse=True)
def _whole_again(cluster):
    until(lambda: cluster.client.get("/health").json().get("workers") == 2)


def attempts(service, job):
    """The attempts whose files are stored, as `<position>-<attempt>`."""
    return {path.split("/")[1] for path in service.files(job) if path.startswith("draw/")}


def test_a_killed_worker_is_replaced(cluster, undisturbed):
    with cluster.in_mid_job() as (job, worker):
        os.kill(worker, signal.SIGKILL)
    assert cluster.outcome(job) == undisturbed
    until(lambda: len({each.pid for each in cluster.worker_processes()} - {worker}) == 2)
    (redone,) = (name for name in attempts(cluster, job) if name.endswith("-2"))
    until(lambda: redone.replace("-2", "-1") not in attempts(cluster, job))


def test_a_worker_frozen_past_its_lease_changes_nothing(cluster, undisturbed):
    with cluster.in_mid_job() as (job, worker):
        os.kill(worker, signal.SIGSTOP)
    assert cluster.outcome(job) == undisturbed
    finished = cluster.client.wait(job)
    os.kill(worker, signal.SIGCONT)
    (other,) = (each for each in cluster.worker_processes() if each.pid != worker)
    other.suspend()  # so that the next job shows the woken worker to be done with its shard
    try:
        cluster.client.run("/synthesize", json=SPEC | {"identities": 1})
    finally:
        other.resume()
    assert cluster.client.wait(job) == finished
    assert cluster.outcome(job) == undisturbed
    until(lambda: len(kept := attempts(cluster, job)) == len({name.split("-")[0] for name in kept}))


def test_redis_killed_and_emptied(cluster, undisturbed):
    with cluster.in_mid_job() as (job, _):
        cluster.redis.stop()
    try:
        assert cluster.outcome(job) == undisturbed
        assert "broker" in problem(cluster.client.get("/health"), 503)["detail"]
        unannounced = cluster.client.start("/synthesize", json=SPEC)
        assert cluster.outcome(unannounced) == undisturbed
    finally:
        cluster.redis.start()
    with redis.Redis.from_url(cluster.redis.url) as broker:  # both workers listen again
        until(lambda: broker.info("clients")["blocked_clients"] == 2)


def test_postgres_restarted(cluster, undisturbed):
    with cluster.in_mid_job() as (job, _):
        cluster.postgres.stop()
    try:
        for response in (
            cluster.client.get(job["links"]["self"]),
            cluster.client.get("/health"),
            cluster.client.post("/synthesize", json=SPEC),
            cluster.client.post("/localize", files=upload(eyes())),
        ):
            assert "database" in problem(response, 503)["detail"]
    finally:
        cluster.postgres.start()
    until(lambda: cluster.client.get("/health").is_success)
    assert cluster.outcome(job) == undisturbed


def test_the_api_killed(cluster, undisturbed):
    with cluster.in_mid_job() as (job, _):
        cluster.api.kill()
        cluster.api.wait()
        with pytest.raises(httpx.TransportError):
            cluster.client.get("/health")
    cluster.serve()
    assert cluster.outcome(job) == undisturbed


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("crash", "after 3 attempts. Its worker crashed"),
        ("raise", "after 3 attempts. It raised ZeroDivisionError"),
        ("fill", "disk is full"),
    ],
)
def test_a_shard_that_cannot_succeed_fails_its_job(cluster, fault, words):
    with cluster.fault(fault):
        job = cluster.client.wait(cluster.client.start("/synthesize", json=SPEC))
    assert job["status"] == "failed"
    assert words in job["error"]["detail"]
    assert "secret" not in job["error"]["detail"]
    problem(cluster.client.get(f"/jobs/{job['id']}/download"), 409)
    until(lambda: not cluster.files(job))


@pytest.mark.parametrize("method", ["cancel", "delete"])
def test_stopping_a_job_frees_its_worker_and_its_files(cluster, method):
    with cluster.in_mid_job() as (job, worker):
        if method == "cancel":
            assert cluster.client.post(job["links"]["cancel"]).json()["status"] == "cancelled"
        else:
            assert cluster.client.delete(job["links"]["self"]).status_code == 204
        (other,) = (each for each in cluster.worker_processes() if each.pid != worker)
        other.suspend()
        try:
            cluster.client.run("/synthesize", json=SPEC | {"identities": 1})
        finally:
            other.resume()
    until(lambda: not cluster.files(job))
    assert psutil.pid_exists(worker)


def test_a_source_in_use_cannot_be_deleted(cluster):
    source = cluster.client.run("/localize", files=upload(eyes()))
    with cluster.in_mid_job(source=source["id"]) as (job, _):
        assert job["id"] in problem(cluster.client.delete(source["links"]["self"]), 409)["detail"]
        assert cluster.client.get(job["links"]["self"]).json()["status"] == "running"
    cluster.outcome(job)
    assert cluster.client.delete(source["links"]["self"]).status_code == 204
    assert not cluster.files(source)
    cluster.outcome(job)  # which no longer needs its source
