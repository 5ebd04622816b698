"""Erasing the files that no job needs.

The need to erase is committed with whatever causes it, as a row of `litter`, so a crash cannot lose
it. The store is never searched for strays: a service pointed at the wrong database erases nothing.
"""

import sqlalchemy as sa

from collarette.worker.backend import Backend
from collarette.worker.database import Now, reading
from collarette.worker.tables import OPEN, jobs, litter, tasks
from collarette.worker.uploads import UPLOADS

STRAGGLERS = 600.0
"""Seconds after which a folder is looked at again, if stopped attempts might still write to it."""

_JOB = sa.bindparam("job", type_=sa.String)
_NOTE = litter.insert().values(job_id=_JOB, due=Now() + sa.bindparam("delay", type_=sa.Double))
_NOTES = sa.select(litter.c.id).where(litter.c.job_id == _JOB, litter.c.due <= Now())
_STATE = sa.select(jobs.c.status, jobs.c.keeps).where(jobs.c.id == _JOB)
_ATTEMPTS = sa.select(*tasks.c["stage", "position", "attempt"]).where(tasks.c.job_id == _JOB)
_LOCK = _STATE.with_for_update()
_FORGET_NAMES = jobs.update().where(jobs.c.id == _JOB).values(uploads=[])
_FORGET_DATA = tasks.update().where(tasks.c.job_id == _JOB).values(data=None)
_WITHDRAW = litter.delete().where(litter.c.job_id == _JOB)
_CROSS_OUT = litter.delete().where(litter.c.id.in_(sa.bindparam("ids", expanding=True)))


def attempt_folder(stage: str, position: int, attempt: int) -> str:
    """Where, in its job's folder, one attempt at a task writes."""
    return f"{stage}/{position}-{attempt}"


def note(connection: sa.Connection, job_id: str, delay: float = 0) -> None:
    """Have the job's folder tidied, `delay` seconds from now."""
    connection.execute(_NOTE, {"job": job_id, "delay": delay})


def postpone(engine: sa.Engine, job_id: str) -> None:
    """Keep an upload for a while longer. It is erased then, unless it has become a job."""
    with engine.begin() as connection:
        connection.execute(_WITHDRAW, {"job": job_id})
        note(connection, job_id, STRAGGLERS)


def withdraw(connection: sa.Connection, job_id: str) -> bool:
    """Leave a folder alone after all. False if it is too late."""
    return connection.execute(_WITHDRAW, {"job": job_id}).rowcount > 0


def tidy(backend: Backend, job_id: str) -> None:
    """Erase what an ended job does not keep, or everything if there is no such job."""
    folder, this = backend.folder(job_id), {"job": job_id}
    with reading(backend.engine) as connection:
        notes = connection.scalars(_NOTES, this).all()
        job = connection.execute(_STATE, this).first()
        succeeded = job is not None and job.status == "succeeded"
        attempts = connection.execute(_ATTEMPTS, this).all() if succeeded else []
    if job is not None and job.status in OPEN:
        if notes:
            with backend.engine.begin() as connection:
                connection.execute(_CROSS_OUT, {"ids": notes})
                note(connection, job_id, STRAGGLERS)
        return
    if job is not None and succeeded:
        for name in {UPLOADS, *(task.stage for task in attempts)} - set(job.keeps):
            (folder / name).erase()
        for stage, position, committed in attempts:
            for abandoned in range(1, committed):
                (folder / attempt_folder(stage, position, abandoned)).erase()
    else:
        folder.erase()
    with backend.engine.begin() as connection:
        if job is not None:
            kept = succeeded and UPLOADS in job.keeps
            connection.execute(_LOCK if kept else _FORGET_NAMES, this)
            connection.execute(_FORGET_DATA, this)
        connection.execute(_CROSS_OUT, {"ids": notes})
