"""Deleting a user, with every trace of them."""

import contextlib
import logging
import time
from typing import Any

import sqlalchemy as sa

from collarette.worker import jobs
from collarette.worker.backend import Backend
from collarette.worker.database import reading
from collarette.worker.errors import NotFoundError
from collarette.worker.tables import jobs as job_table
from collarette.worker.tables import tasks
from collarette.worker.task import FINISH
from collarette.worker.users import records
from collarette.worker.users.tables import mentions, users

_PATIENCE_SECONDS = 10

log = logging.getLogger(__name__)


def delete(backend: Backend, owner: str, name: str) -> None:
    """Erase a user, the jobs that are about them alone, and their entries in other jobs' results.

    The jobs go first, so that a deletion which was cut short can be asked for again.
    """
    if records.find(backend.engine, owner, name) is None:
        raise records.missing()
    theirs = sa.select(job_table.c.id).where(
        job_table.c.owner == owner,
        job_table.c.kind.in_(("analyze", "verify")),
        job_table.c.request["user"].as_string() == name,
    )
    with reading(backend.engine) as connection:
        job_ids = connection.scalars(theirs).all()
    for job_id in job_ids:
        with contextlib.suppress(NotFoundError):
            jobs.delete(backend, owner, job_id)

    with backend.engine.begin() as connection:
        records.next_revision(connection, owner, erasures=1)
        locked = sa.select(users.c.id).filter_by(owner=owner, name=name).with_for_update()
        if user_id := connection.scalar(locked):
            _strike_from_results(connection, owner, user_id, name)
            connection.execute(users.delete().filter_by(id=user_id))

    if backend.engine.dialect.name == "sqlite":
        _empty_log(backend.engine)


def _empty_log(engine: sa.Engine) -> None:
    """`secure_delete` zeroes the freed pages, but SQLite's log still holds their old versions."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    with reading(engine) as connection:
        # It answers "busy" at once while another connection is checkpointing.
        while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
            if time.monotonic() > deadline:
                log.warning("a reader keeps a deleted user's pages in SQLite's log")
                return
            time.sleep(0.05)


def _strike_from_results(connection: sa.Connection, owner: str, user_id: int, name: str) -> None:
    naming = job_table.c.id.in_(sa.select(mentions.c.job_id).filter_by(user_id=user_id))
    # A bulk enrolment also names those whom it refused, who may have been enrolled later.
    bulk = (job_table.c.kind == "analyze") & job_table.c.request["enroll"].as_boolean()
    results = sa.select(*job_table.c["id", "result"]).filter_by(owner=owner).where(naming | bulk)
    for job_id, result in connection.execute(results.with_for_update()).all():
        if result is None:
            # A finish under way may have read the name. Without its lease, it is run again.
            finish = tasks.update().filter_by(job_id=job_id, stage=FINISH, status="running")
            connection.execute(finish.values(status="ready", due=0))
        elif (cleaned := _without(name, result)) != result:
            connection.execute(job_table.update().filter_by(id=job_id).values(result=cleaned))


def _without(name: str, value: Any) -> Any:
    """A result less the entries of its lists whose `user` is `name`."""
    if isinstance(value, dict):
        return {key: _without(name, inner) for key, inner in value.items()}
    if isinstance(value, list):
        kept = (
            entry for entry in value if not isinstance(entry, dict) or entry.get("user") != name
        )
        return [_without(name, entry) for entry in kept]
    return value
