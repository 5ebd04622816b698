"""Reading, ending and deleting jobs. Whatever changes a job or its tasks locks its row first."""

import logging
import re
from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel

from collarette.core.errors import InputError
from collarette.worker import tidying, uploads
from collarette.worker.backend import Backend
from collarette.worker.database import Now, reading
from collarette.worker.errors import ConflictError, NotFoundError
from collarette.worker.tables import OPEN, Status, jobs, tasks, uses
from collarette.worker.task import Finished, Job, Kind, Output

Row = sa.Row[*tuple[Any, ...]]
ID = "[0-9a-f]{32}"

log = logging.getLogger(__name__)

_UNDER_WAY = (
    sa.select(sa.func.coalesce(sa.func.sum(tasks.c.done), 0))
    .where(tasks.c.status == "running", tasks.c.job_id == jobs.c.id)
    .scalar_subquery()
)
_VIEW = sa.select(
    *jobs.c["id", "owner", "kind", "status", "total", "request", "result", "error", "output"],
    *jobs.c["created_at", "started_at", "finished_at"],
    sa.cast(jobs.c.done + _UNDER_WAY, sa.BigInteger).label("done"),
    (sa.func.coalesce(jobs.c.finished_at, Now()) - jobs.c.started_at).label("elapsed"),
)
_READ = _VIEW.where(jobs.c.id.in_(sa.bindparam("ids", expanding=True)))


def missing() -> NotFoundError:
    """The one answer for a job that never was, was deleted, or is someone else's."""
    return NotFoundError("There is no such job.", "id")


def read(engine: sa.Engine, ids: Collection[str]) -> dict[str, Row]:
    """The jobs that exist among `ids`, whoever owns them."""
    with reading(engine) as connection:
        rows = connection.execute(_READ, {"ids": [i for i in ids if re.fullmatch(ID, i)]})
        return {row.id: row for row in rows}


def page(
    engine: sa.Engine, owner: str, limit: int, before: tuple[float, str] | None, **equal: str
) -> Sequence[Row]:
    """An owner's jobs, newest first, that were made before that time and id."""
    query = _VIEW.where(jobs.c.owner == owner, *(jobs.c[k] == v for k, v in equal.items()))
    if before:
        query = query.where(sa.tuple_(jobs.c.created_at, jobs.c.id) < before)
    with reading(engine) as connection:
        newest = query.order_by(jobs.c.created_at.desc(), jobs.c.id.desc())
        return connection.execute(newest.limit(limit)).all()


def named(kind: Kind[Any], request: BaseModel) -> dict[str, str]:
    """The ids of the jobs that a request names, by field."""
    given = {field: getattr(request, field) for field in kind.uses}
    return {field: str(value) for field, value in given.items() if value is not None}


def assemble(
    backend: Backend,
    connection: sa.Connection,
    kind: Kind[Any],
    job_id: str,
    owner: str,
    request: BaseModel,
    files: uploads.Listing,
) -> Job[Any]:
    """A job as its kind's functions see it. Raises if it names a job that it may not use."""
    used = {}
    for field, used_id in named(kind, request).items():
        query = sa.select(jobs).filter_by(id=used_id, owner=owner)
        row = connection.execute(query).first() if re.fullmatch(ID, used_id) else None
        wanted = f"`{field}` must be the id of a {' or '.join(kind.uses[field])} job"
        if row is None:
            raise InputError(f"{wanted}, and there is no such job.", field)
        if row.kind not in kind.uses[field]:
            raise InputError(f"{wanted}, not of a {row.kind} job.", field)
        if row.status != "succeeded":
            error = ConflictError if row.status in OPEN else InputError
            raise error(f"{wanted} that has succeeded; its status is {row.status}.", field)
        folder = backend.folder(row.id)
        kept = uploads.stored(folder, row.uploads) if uploads.UPLOADS in row.keeps else []
        used[field] = Finished(row.kind, kept, Output(folder / row.output, row.result))
    own = uploads.stored(backend.folder(job_id), files)
    return Job(job_id, request, own, used, owner, backend.engine)


_END = jobs.update().where(jobs.c.id == sa.bindparam("job")).values(finished_at=Now())
_LET_GO = uses.delete().where(uses.c.job_id == sa.bindparam("job"))


def end(connection: sa.Connection, job_id: str, status: Status, **columns: Any) -> None:
    """End an open job whose row is locked. Its running tasks stop at their next heartbeat."""
    connection.execute(_END, {"job": job_id, "status": status, **columns})
    connection.execute(_LET_GO, {"job": job_id})
    tidying.note(connection, job_id)
    if status != "succeeded":
        unfinished = tasks.update().where(tasks.c.job_id == job_id, tasks.c.status != "done")
        connection.execute(unfinished.values(status="dropped"))
        tidying.note(connection, job_id, tidying.STRAGGLERS)
    log.info("job %s", status, extra={"job": job_id})


def cancel(backend: Backend, owner: str, job_id: str) -> None:
    """Stop a job and erase its files. Cancelling twice is as good as once."""
    with backend.engine.begin() as connection:
        status = _lock(connection, owner, job_id)
        if status in OPEN:
            end(connection, job_id, "cancelled")
        elif status != "cancelled":
            raise ConflictError(f"The job has already {status}.", "id")
    tidying.tidy(backend, job_id)


def delete(backend: Backend, owner: str, job_id: str) -> None:
    """Erase a job with all its files, stopping it if it is open."""
    with backend.engine.begin() as connection:
        status = _lock(connection, owner, job_id)
        if user := connection.scalar(sa.select(uses.c.job_id).filter_by(used_id=job_id).limit(1)):
            raise ConflictError(f"Job {user} is using this job. Wait for it, or cancel it.", "id")
        connection.execute(jobs.delete().filter_by(id=job_id))
        tidying.note(connection, job_id)
        if status in OPEN:
            tidying.note(connection, job_id, tidying.STRAGGLERS)
    log.info("job deleted", extra={"job": job_id})
    tidying.tidy(backend, job_id)


def _lock(connection: sa.Connection, owner: str, job_id: str) -> str:
    query = sa.select(jobs.c.status).filter_by(id=job_id, owner=owner).with_for_update()
    status = connection.scalar(query) if re.fullmatch(ID, job_id) else None
    if status is None:
        raise missing()
    return status
