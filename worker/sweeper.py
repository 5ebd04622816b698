"""Repairs what a crash or a lost message leaves undone. Any number of sweepers may run at once."""

import contextlib
import time

import sqlalchemy as sa

from collarette.worker import jobs as store
from collarette.worker import leases, presence, reserve, tidying
from collarette.worker.backend import Backend
from collarette.worker.database import Now, reading
from collarette.worker.errors import ConflictError, NotFoundError
from collarette.worker.tables import jobs, litter, tasks, uses

_LONGEST_PAUSE = 8.0  # seconds between reminders: delay after an outage, against piled messages
_BATCH = 100  # folders erased in one sweep


class Reminder:
    """Wakes idle workers while tasks are ready, less and less often if that does not help."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._pause = self._next = 0.0

    def __call__(self) -> None:
        with reading(self._backend.engine) as connection:
            job_id = connection.scalar(sa.select(tasks.c.job_id).where(leases.READY).limit(1))
        idle = presence.alive(self._backend.engine, idle=True) if job_id else 0
        if job_id is None or not idle:
            self._pause = self._next = 0.0
        elif time.monotonic() >= self._next:
            self._backend.broker.wake(job_id, idle)
            self._pause = min(2 * self._pause or 1, _LONGEST_PAUSE)
            self._next = time.monotonic() + self._pause


def erase(backend: Backend) -> None:
    """Delete the jobs that are past the retention, and tidy the folders that are due."""
    days = backend.config.retention_days
    with reading(backend.engine) as connection:
        due = sa.select(litter.c.job_id).where(litter.c.due <= Now()).distinct().limit(_BATCH)
        untidy = connection.scalars(due).all()
        old = sa.select(jobs.c.owner, jobs.c.id).where(
            jobs.c.finished_at < Now() - 86_400 * (days or 0),
            jobs.c.id.not_in(sa.select(uses.c.used_id)),
        )
        expired = connection.execute(old.limit(_BATCH)).all() if days else []
    for owner, job_id in expired:
        with contextlib.suppress(ConflictError, NotFoundError):
            store.delete(backend, owner, job_id)
    for job_id in untidy:
        tidying.tidy(backend, job_id)
    backend.broker.forget_delivered()
    reserve.keep(backend.engine)
