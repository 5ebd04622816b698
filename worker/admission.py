"""How a request becomes a job: it is checked, committed, and only then announced."""

import logging
import secrets
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel, ByteSize

from collarette.core.errors import InputError
from collarette.worker import jobs as store
from collarette.worker import tidying, uploads
from collarette.worker.backend import Backend
from collarette.worker.database import Now, reading, upsert
from collarette.worker.errors import BusyError
from collarette.worker.tables import OPEN, jobs, owners, tasks, uses
from collarette.worker.task import FINISH, PLAN, Kind

HEAD_START = 30.0
"""Seconds by which a new job jumps the queue: its promptness, against a long job's longest wait."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Submission:
    """A request whose files, if any, are already in the folder of job `id`."""

    id: str
    owner: str
    kind: Kind[Any]
    request: BaseModel
    files: uploads.Listing = ()
    idempotency_key: str | None = None
    fingerprint: str | None = None
    """A digest of the request as it was sent, before any default was drawn."""


def new_id() -> str:
    """An id for a job, which nobody can guess."""
    return secrets.token_hex(16)


def admit(backend: Backend, submission: Submission) -> str:
    """Queue the job and return its id, which is an earlier job's if the request is a repeat."""
    kind = submission.kind
    with reading(backend.engine) as connection:
        if earlier := _repeated(connection, submission):
            return earlier
        job = store.assemble(
            backend,
            connection,
            kind,
            submission.id,
            submission.owner,
            submission.request,
            submission.files,
        )
    size = kind.check(job)
    with backend.engine.begin() as connection:
        _lock_owner(connection, submission.owner)
        if earlier := _repeated(connection, submission):
            return earlier
        _check_room(backend, connection, submission.owner, size)
        _insert(connection, submission, size)
    log.info("job accepted", extra={"job": job.id, "kind": kind.name, "owner": job.owner})
    backend.broker.wake(job.id)
    return job.id


def _repeated(connection: sa.Connection, submission: Submission) -> str | None:
    if submission.idempotency_key is None:
        return None
    earlier = connection.execute(
        sa.select(jobs.c.id, jobs.c.fingerprint).filter_by(
            owner=submission.owner, idempotency_key=submission.idempotency_key
        )
    ).first()
    if earlier and earlier.fingerprint != submission.fingerprint:
        raise InputError(
            f"This Idempotency-Key was used for a different request, job {earlier.id}.",
            "Idempotency-Key",
        )
    return earlier.id if earlier else None


def _lock_owner(connection: sa.Connection, owner: str) -> None:
    """Hold the owner's row, so that their requests are admitted one at a time."""
    if connection.scalar(sa.select(owners.c.name).filter_by(name=owner).with_for_update()):
        return
    first = upsert(connection, owners).values(name=owner, turn=0, spent=0)
    connection.execute(first.on_conflict_do_nothing())
    _lock_owner(connection, owner)


_LOAD = sa.select(
    sa.func.count().filter(jobs.c.owner == sa.bindparam("owner")),
    sa.func.coalesce(sa.func.sum(jobs.c.bytes * (1 - jobs.c.done / (jobs.c.total + 1.0))), 0),
).where(jobs.c.status.in_(OPEN))


def _check_room(backend: Backend, connection: sa.Connection, owner: str, size: int) -> None:
    count, promised = connection.execute(_LOAD, {"owner": owner}).one()
    if count >= backend.config.max_open_jobs:
        raise BusyError(f"You have {count} open jobs, the limit. Wait for one, or cancel it.")
    room = backend.room() - float(promised)
    if size > room:
        needed, free = (ByteSize(max(0, n)).human_readable(True, " ") for n in (size, room))
        raise InputError(
            f"This job needs about {needed} of disk space, and {free} is free once open jobs "
            "have theirs. Ask for less, or delete old jobs."
        )


_NEW_JOB = jobs.insert().values(
    status="queued",
    turn=Now() - HEAD_START,
    spent=0,
    remaining=1,
    done=0,
    total=0,
    created_at=Now(),
)


def _insert(connection: sa.Connection, submission: Submission, size: int) -> None:
    kind, job_id = submission.kind, submission.id
    connection.execute(
        _NEW_JOB,
        {
            "id": job_id,
            "owner": submission.owner,
            "kind": kind.name,
            "request": submission.request.model_dump(mode="json"),
            "uploads": submission.files,
            "keeps": [FINISH, *kind.delivers, *([uploads.UPLOADS] if kind.keeps_uploads else [])],
            "bytes": size,
            "idempotency_key": submission.idempotency_key,
            "fingerprint": submission.fingerprint,
        },
    )
    plan = {"job_id": job_id, "position": 0, "stage": PLAN, "items": [0, 0, 1], "status": "ready"}
    connection.execute(tasks.insert(), plan)
    for used_id, field in {v: k for k, v in store.named(kind, submission.request).items()}.items():
        held = sa.select(jobs.c.id).filter_by(id=used_id).with_for_update(read=True)
        if connection.scalar(held) is None:
            raise InputError(f"Job {used_id} has just been deleted.", field)
        connection.execute(uses.insert(), {"job_id": job_id, "used_id": used_id})
    if submission.files and not tidying.withdraw(connection, job_id):
        raise InputError("The upload took so long that it was erased as abandoned.", "files")
