"""What a worker does when it is woken: it runs tasks until none is ready."""

import dataclasses
import errno
import functools
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, ParamSpec, TypeVar

import sqlalchemy as sa

from collarette.core.errors import CollaretteError
from collarette.core.settings import Json
from collarette.worker import database, kinds, leases, presence, tidying
from collarette.worker import jobs as store
from collarette.worker.backend import Backend
from collarette.worker.database import reading
from collarette.worker.errors import means_full_disk
from collarette.worker.leases import Ending, Lease, Setback
from collarette.worker.tables import jobs, tasks
from collarette.worker.task import FINISH, PLAN, Job, Kind, Output, Plan, Task

BEAT_SECONDS = 0.5
"""How often a busy worker reports progress and learns of a cancellation, at one commit each."""
LANES = 3
"""Tasks that one worker may hold at once, when the first are long: promptness against memory."""
STALLED = 75
"""The exit status of a worker whose task stopped making progress."""
_LONG_SECONDS = 2.0  # of work, after which a task shares its core; ordinary shards take under 1
_LOOK_SECONDS = 5.0  # the wait for a worker without a broker, against idle queries
_FULL = "The server's disk is full. Delete old jobs or make room, then send the request again."

log = logging.getLogger(__name__)
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_JOB = sa.select(*jobs.c["kind", "owner", "request", "uploads"]).where(
    jobs.c.id == sa.bindparam("job")
)
_PAGE = 256  # outputs read at a time: round trips against memory
_OUTPUTS = (
    sa.select(*tasks.c["position", "attempt", "data"])
    .where(tasks.c.job_id == sa.bindparam("job"), tasks.c.position > sa.bindparam("after"))
    .where(tasks.c.stage == sa.bindparam("stage"), tasks.c.status == "done")
    .order_by(tasks.c.position)
    .limit(_PAGE)
)


class _Superseded(BaseException):
    """The task is no longer this attempt's. It is no `Exception`, so that kinds don't catch it."""


@dataclasses.dataclass(eq=False)
class _Attempt:
    """What the running task and the heartbeat tell each other."""

    lease: Lease
    done: int = 0
    held: bool = True
    start: float = dataclasses.field(default_factory=time.monotonic)
    heard: float = dataclasses.field(default_factory=time.monotonic)

    def advance(self, count: int) -> None:
        self.done += count
        self.heard = time.monotonic()
        if not self.held:
            raise _Superseded


class Runner:
    """One process's worker. `idle` is set whenever it has nothing to do."""

    def __init__(self, backend: Backend, worker: str) -> None:
        self.idle = threading.Event()
        self.idle.set()
        self._backend = backend
        self._engine = backend.engine
        self._holder = leases.Holder(worker, backend.config.lease_seconds)
        self._draining = threading.Lock()
        self._attempts: list[_Attempt] = []
        self._job = functools.lru_cache(maxsize=4)(self._load)
        self._page = functools.lru_cache(maxsize=8)(self._read_page)

    def drain(self) -> None:
        """Claim and run tasks until none is ready."""
        with self._draining:
            self._serve(self._claim)
            self._job.cache_clear()
            self._page.cache_clear()
            self.idle.set()

    def look_unasked(self) -> None:
        """Drain now and then, so that jobs run, if late, while the broker is down."""
        while True:
            if not self._draining.locked():
                self.drain()
            time.sleep(_LOOK_SECONDS)

    def overtake(self) -> None:
        """Run other jobs' tasks whenever all that this worker holds are long ones.

        Some tasks cannot be cut short, such as studying a large source.
        """
        while True:
            time.sleep(BEAT_SECONDS)
            self._serve(self._claim_beside)

    def beat(self) -> None:
        """Keep this worker, and the leases of its tasks, alive for as long as the process runs."""
        config, announced = self._backend.config, -float("inf")
        while True:
            try:
                for attempt in self._attempts.copy():
                    if time.monotonic() - attempt.heard > config.stall_seconds:
                        log.error("the task has stalled", extra=attempt.lease.key)
                        os._exit(STALLED)
                    done = min(attempt.done, len(attempt.lease.items))
                    attempt.held = leases.extend(
                        self._engine, attempt.lease, config.lease_seconds, done
                    )
                if time.monotonic() - announced > config.lease_seconds / 4:
                    presence.announce(self._engine, self._holder.worker, config.lease_seconds)
                    announced = time.monotonic()
            except sa.exc.SQLAlchemyError as error:
                log.warning("heartbeat missed: %s", database.reason(error))
            time.sleep(BEAT_SECONDS)

    def _claim(self) -> Lease | None:
        if lease := leases.claim(self._engine, self._holder):
            self.idle.clear()
        return lease

    def _claim_beside(self) -> Lease | None:
        held = self._attempts.copy()
        shared = time.monotonic() - _LONG_SECONDS * len(held)
        if not 0 < len(held) < LANES or any(attempt.start > shared for attempt in held):
            return None
        return leases.claim(self._engine, self._holder, [attempt.lease for attempt in held])

    def _serve(self, claim: Callable[[], Lease | None]) -> None:
        lease = None
        try:
            while lease := lease or _patiently(claim):
                lease = self._run(_Attempt(lease))
        except Exception:
            log.exception("the sweeper will finish what this worker could not")

    def _run(self, attempt: _Attempt) -> Lease | None:
        """Run a task and commit it or hand it back. Returns the next, if that came with it."""
        lease = attempt.lease
        folder = self._backend.folder(lease.job_id) / lease.folder
        self._attempts.append(attempt)
        try:
            outcome = self._call(attempt)
            folder.sync()
            seconds = time.monotonic() - attempt.start
            done = _patiently(leases.commit, self._engine, self._holder, lease, outcome, seconds)
            if done is None and not _patiently(leases.committed, self._engine, lease):
                raise _Superseded
        except (Exception, _Superseded) as error:
            folder.erase()  # first, as a full disk may leave the database no room either
            if isinstance(error, Exception) and attempt.held:
                _patiently(leases.release, self._engine, lease, _judge(error, lease))
            tidying.tidy(self._backend, lease.job_id)
            return None
        finally:
            self._attempts.remove(attempt)
        log.debug("task done", extra=lease.key | {"stage": lease.stage, "seconds": seconds})
        if lease.stage == FINISH:
            tidying.tidy(self._backend, lease.job_id)
        elif done and done.opened > 1:
            idle = _patiently(presence.alive, self._engine, idle=True)
            self._backend.broker.wake(lease.job_id, min(done.opened - 1, idle))
        return done.following if done else None

    def _call(self, attempt: _Attempt) -> Plan | Json:
        lease = attempt.lease
        if self._backend.room() < 0:
            raise OSError(errno.ENOSPC, "only the spare disk space is left")
        kind, job = _patiently(self._job, lease.job_id)
        folder = self._backend.folder(job.id) / lease.folder
        outputs = functools.partial(self._outputs, job.id)
        task = Task(job, lease.items, folder, outputs, attempt.advance)
        if lease.stage == PLAN:
            plan = kind.plan(task)
            return Plan({stage: plan.shards.get(stage, ()) for stage in kind.stages}, plan.data)
        return kind.finish(task) if lease.stage == FINISH else kind.stages[lease.stage](task)

    def _load(self, job_id: str) -> tuple[Kind[Any], Job[Any]]:
        with reading(self._engine) as connection:
            row = connection.execute(_JOB, {"job": job_id}).first()
            if row is None:
                raise _Superseded
            kind = kinds.load(row.kind)
            request = kind.request.model_validate(row.request)
            return kind, store.assemble(
                self._backend, connection, kind, job_id, row.owner, request, row.uploads
            )

    def _read_page(self, job_id: str, stage: str, after: int) -> list[store.Row]:
        with reading(self._engine) as connection:
            terms = {"job": job_id, "stage": stage, "after": after}
            return list(connection.execute(_OUTPUTS, terms))

    def _outputs(self, job_id: str, stage: str) -> Iterator[Output]:
        folder, after = self._backend.folder(job_id), -1
        while True:
            rows = _patiently(self._page, job_id, stage, after)
            for position, attempt, data in rows:
                yield Output(folder / tidying.attempt_folder(stage, position, attempt), data)
            if len(rows) < _PAGE:
                return
            after = rows[-1].position


def _judge(error: Exception, lease: Lease) -> Setback:
    """What an error means for the job, and what its owner is told."""
    if isinstance(error, CollaretteError):
        return Setback(Ending.REFUSED, str(error), 422, error.field)
    log.error("task raised", exc_info=error, extra=lease.key)
    if means_full_disk(error):
        return Setback(Ending.REFUSED, _FULL, 507)
    if isinstance(error, database.UNAVAILABLE):
        return Setback(Ending.LOST, "The database was out of reach.")
    return Setback(Ending.FAILED, f"It raised {type(error).__name__}; the server's log says more.")


def _patiently(
    call: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Call until the database answers, so that its restart costs no work."""
    while True:
        try:
            return call(*args, **kwargs)
        except database.UNAVAILABLE as error:
            log.warning("waiting for the database: %s", database.reason(error))
            time.sleep(1)
