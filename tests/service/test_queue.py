"""The queue's rules, step by step, on SQLite and on Postgres."""

import concurrent.futures
import dataclasses
import importlib

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from collarette import migrations
from collarette.core.settings import Settings
from collarette.worker import admission, jobs, leases, presence, sweeper, tables, tidying
from collarette.worker.backend import Backend
from collarette.worker.config import Config
from collarette.worker.leases import Ending, Setback
from collarette.worker.task import FINISH, PLAN, Kind, Plan, split

KIND = Kind("test", Settings, lambda job: 0, None, {"a": None, "b": None}, None, delivers=["b"])


@pytest.fixture(params=["sqlite", "postgres"])
def backend(request, tmp_path):
    url = (
        request.getfixturevalue("postgres").new_database() if request.param == "postgres" else None
    )
    backend = Backend.open(Config(data_dir=tmp_path, database_url=url))
    migrations.upgrade(backend.engine)
    backend.broker.declare()
    yield backend
    backend.engine.dispose()


def submit(backend, owner="ann"):
    return admission.admit(
        backend, admission.Submission(admission.new_id(), owner, KIND, Settings())
    )


def claim(backend, seconds=600):
    return leases.claim(backend.engine, leases.Holder("worker", seconds))


def commit(backend, lease, outcome, seconds=leases.SPRINT):
    return leases.commit(backend.engine, leases.Holder("worker", 600), lease, outcome, seconds)


def step(backend, shards, seconds=leases.SPRINT):
    """Claim a task and commit it, as if it took `seconds`."""
    if lease := claim(backend):
        (backend.folder(lease.job_id) / lease.folder).write("file", b"x")
        outcome = Plan(shards) if lease.stage == PLAN else {"nan": float("nan"), "nul": "\0"}
        assert commit(backend, lease, outcome, seconds)
    return lease


def state(backend, job_id):
    return jobs.read(backend.engine, [job_id])[job_id]


def test_the_migrations_make_the_tables_that_the_code_declares(backend):
    importlib.import_module("collarette.app.api")  # which declares every table
    migrations.upgrade(backend.engine)  # again
    with backend.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_a_stage_starts_when_the_last_has_ended(backend):
    job_id, shards = submit(backend), {"a": split(3, 2), "empty": [], "b": split(1, 1)}
    step(backend, shards)
    slow = claim(backend)
    assert step(backend, shards).items == range(2, 3)
    assert claim(backend) is None
    assert leases.extend(backend.engine, slow, 600, 1)
    assert (state(backend, job_id).done, state(backend, job_id).total) == (2, 4)
    assert commit(backend, slow, {}).opened == 1
    assert [step(backend, shards).stage for _ in range(2)] == ["b", FINISH]
    assert state(backend, job_id).result == {"nan": None, "nul": "\0"}
    sweeper.erase(backend)  # as after a crash between the commit and the tidying
    kept = backend.config.data_dir.glob(f"files/jobs/{job_id}/*")
    assert {folder.name for folder in kept} == {"b", FINISH}


def test_a_quick_job_goes_from_stage_to_stage_in_one_commit(backend):
    submit(backend)
    shard = commit(backend, claim(backend), Plan({"a": split(1, 1)}), 0.01).following
    assert claim(backend) is None
    assert commit(backend, shard, {}, 0.01).following.stage == FINISH


def test_each_task_is_claimed_once(backend):
    ids, shards = [submit(backend, owner) for owner in "aab"], {"a": split(30, 1), "b": split(9, 1)}

    def work(_):
        return list(iter(lambda: step(backend, shards), None))

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        done = [lease for each in pool.map(work, range(4)) for lease in each]
    assert len(done) == len({(lease.job_id, lease.position) for lease in done}) == 3 * 41
    assert {state(backend, job_id).status for job_id in ids} == {"succeeded"}


def test_only_the_latest_attempt_counts(backend):
    submit(backend)
    frozen = claim(backend, seconds=-1)
    presence.expire(backend.engine)
    latest = claim(backend)
    assert latest == dataclasses.replace(frozen, attempt=2)
    assert not leases.extend(backend.engine, frozen, 600, 0)
    assert commit(backend, frozen, Plan({})) is None
    leases.release(backend.engine, frozen, Setback(Ending.REFUSED, "too late"))
    assert commit(backend, latest, Plan({})).opened == 1
    assert commit(backend, latest, Plan({})) is None
    assert leases.committed(backend.engine, latest)
    assert not leases.committed(backend.engine, frozen)


def test_stops_are_free_and_kills_nearly(backend):
    job_id = submit(backend)
    for ending in [Ending.STOPPED] * 12 + [Ending.LOST] * (leases.LOSSES - 1):
        leases.release(backend.engine, claim(backend), Setback(ending, "Killed."))
    assert state(backend, job_id).status == "running"
    leases.release(backend.engine, claim(backend), Setback(Ending.LOST, "Killed."))
    assert state(backend, job_id).error["detail"].endswith("attempts. Killed.")


def test_owners_share_the_workers_however_many_jobs_they_have(backend):
    anns, bobs = [submit(backend) for _ in range(5)], submit(backend, "bob")
    served = [step(backend, {"a": split(99, 1)}, leases.QUANTUM).job_id for _ in range(20)]
    assert served.count(bobs) == 10
    assert [served.count(job_id) for job_id in anns] == [2] * 5


@pytest.mark.parametrize("owner", ["ann", "bob"])
def test_a_short_job_runs_through_ahead_of_long_ones(backend, owner):
    for _ in range(3):
        submit(backend)
    for _ in range(6):
        step(backend, {"a": split(99, 1)}, leases.QUANTUM)
    short = submit(backend, owner)
    assert [step(backend, {"a": split(1, 1)}).job_id for _ in range(3)] == [short] * 3


def test_beside_a_task_run_only_other_jobs_that_have_had_no_setback(backend):
    def beside(*held):
        return leases.claim(backend.engine, leases.Holder("worker", 600), held)

    submit(backend)
    step(backend, {"a": split(9, 1)})
    long = claim(backend)
    assert beside(long) is None
    other = submit(backend)
    assert beside(dataclasses.replace(long, attempt=2)) is None
    crashed = beside(long)
    assert crashed.job_id == other
    leases.release(backend.engine, crashed, Setback(Ending.LOST, "Killed."))
    assert beside(long) is None


def test_an_abandoned_upload_is_erased_and_an_unknown_folder_is_not(backend):
    for name in ("abandoned", "unknown"):
        backend.folder(name).write("file", b"x")
    tidying.postpone(backend.engine, "abandoned")
    folders = backend.config.data_dir / "files" / "jobs"
    sweeper.erase(backend)
    assert (folders / "abandoned").exists()
    with backend.engine.begin() as connection:
        connection.execute(sa.update(tables.litter).values(due=0))
    sweeper.erase(backend)
    assert [folder.name for folder in folders.iterdir()] == ["unknown"]
