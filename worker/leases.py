"""The life of a task: claimed, kept alive, and then committed or handed back.

A claim raises the task's `attempt`, and every later write matches on it, so of two workers that
believe they hold a task only the later can commit.
"""

import enum
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from collarette.core.settings import Json
from collarette.worker import jobs as store
from collarette.worker import tidying
from collarette.worker.database import Now, reading
from collarette.worker.tables import OPEN, jobs, owners, tasks
from collarette.worker.task import FINISH, Plan

QUANTUM = 1.0
"""Seconds of work after which a job, and an owner, go to the back of the queue."""
SPRINT = 0.2
"""Seconds of a turn in which a worker goes straight on to a job's next stage, saving a commit."""
FAILURES = 3
"""Attempts at a task that may end in an error or a crash."""
LOSSES = 10
"""Attempts that may be cut short from outside. The limit ends a task that exhausts memory."""
BACK_OFF = 1.0
"""Seconds before a failed task is tried again, times its failures: time for a fault to pass."""

log = logging.getLogger(__name__)


class Ending(enum.Enum):
    """How an attempt ended without a result."""

    STOPPED = enum.auto()  # by the operator, which counts for nothing
    LOST = enum.auto()  # killed, frozen or cut off
    FAILED = enum.auto()  # by an error or a crash that may not recur
    REFUSED = enum.auto()  # by an error that would


@dataclass(frozen=True)
class Setback:
    """Why an attempt gave no result. If it ends the job, the rest are the job's problem details."""

    ending: Ending
    detail: str
    status: int = 500
    field: str | None = None


@dataclass(frozen=True)
class Lease:
    """One attempt at one task."""

    job_id: str
    position: int
    attempt: int
    stage: str
    items: range

    @classmethod
    def of(cls, task: store.Row) -> "Lease":
        return cls(task.job_id, task.position, task.attempt, task.stage, range(*task.items))

    @property
    def folder(self) -> str:
        return tidying.attempt_folder(self.stage, self.position, self.attempt)

    @property
    def key(self) -> Json:
        """The parameters of `_THIS`, which also name the attempt in logs."""
        return {"job": self.job_id, "task": self.position, "try": self.attempt}


@dataclass(frozen=True)
class Holder:
    """A worker, and the length of its leases in seconds."""

    worker: str
    seconds: float


@dataclass(frozen=True)
class Committed:
    """How many tasks a commit made ready, and the one of them that its worker now holds, if any."""

    opened: int = 0
    following: Lease | None = None


# The statements are built once: building them for each task would take longer than running them.
COLUMNS = tasks.c["job_id", "position", "attempt", "stage", "items"]
READY = sa.and_(tasks.c.status == "ready", tasks.c.due <= Now())
_JOB = sa.bindparam("job", type_=sa.String)
_SECONDS = sa.bindparam("seconds", type_=sa.Double)
_THIS = sa.and_(
    tasks.c.job_id == _JOB,
    tasks.c.position == sa.bindparam("task"),
    tasks.c.attempt == sa.bindparam("try"),
)
_NEXT_JOB = (
    sa.select(jobs.c.id, jobs.c.status)
    .join(owners, owners.c.name == jobs.c.owner)
    .where(sa.or_(*(jobs.c.status == status for status in OPEN)))
    .where(
        sa.select(tasks.c.position)
        .where(READY, tasks.c.job_id == jobs.c.id)
        .limit(1)
        .scalar_subquery()
        .is_not(None)
    )
    .order_by(owners.c.turn, jobs.c.turn)
    .limit(1)
    .with_for_update(of=jobs)
)
_SET_BACK = sa.select(tasks.c.position).where(
    tasks.c.job_id == jobs.c.id, tasks.c.failures + tasks.c.losses > 0
)
_NEXT_BESIDE = _NEXT_JOB.where(
    jobs.c.id.not_in(sa.bindparam("held", expanding=True)), ~_SET_BACK.exists()
)
_FIRST_READY = (
    sa.select(sa.func.min(tasks.c.position)).where(READY, tasks.c.job_id == _JOB).correlate(None)
)
_CLAIM = (
    tasks.update()
    .where(READY, tasks.c.job_id == _JOB, tasks.c.position == _FIRST_READY.scalar_subquery())
    .values(status="running", attempt=tasks.c.attempt + 1, due=Now() + _SECONDS)
    .returning(*COLUMNS)
)
_START = jobs.update().where(jobs.c.id == _JOB).values(status="running", started_at=Now())
_HELD = tasks.update().where(_THIS, tasks.c.status == "running")
_EXTEND = _HELD.values(due=Now() + _SECONDS)
_STATUS = sa.select(tasks.c.status).where(_THIS)
_LOCK = sa.select(*jobs.c["owner", "remaining", "spent"]).where(jobs.c.id == _JOB).with_for_update()


def _charge(table: sa.Table) -> sa.Update:
    used_up = table.c.spent + _SECONDS >= QUANTUM
    return table.update().values(
        turn=sa.case((used_up, Now()), else_=table.c.turn),
        spent=sa.case((used_up, 0.0), else_=table.c.spent + _SECONDS),
    )


_CHARGE_OWNER = _charge(owners).where(owners.c.name == sa.bindparam("who"))
_ADVANCE = _charge(jobs).where(jobs.c.id == _JOB).values(done=jobs.c.done + sa.bindparam("count"))
_WAITING = sa.and_(tasks.c.status == "waiting", tasks.c.job_id == _JOB)
_NEXT_STAGE = sa.select(tasks.c.stage).where(_WAITING).order_by(tasks.c.position).limit(1)
_OPEN_STAGE = (
    tasks.update()
    .where(_WAITING, tasks.c.stage == _NEXT_STAGE.correlate(None).scalar_subquery())
    .values(status="ready")
)


def claim(engine: sa.Engine, holder: Holder, beside: Sequence[Lease] = ()) -> Lease | None:
    """Take a ready task. Owners take turns, and so do the jobs of each.

    To run `beside` others it must be of another job, and none of them may have had a setback: a
    task that crashes its worker then takes each innocent one with it once at most.
    """
    if any(lease.attempt > 1 for lease in beside):
        return None
    query = _NEXT_BESIDE.params(held=[lease.job_id for lease in beside]) if beside else _NEXT_JOB
    while True:
        with engine.begin() as connection:
            job = connection.execute(query).first()
            if job is None:
                return None
            if lease := _take(connection, job.id, holder):
                if job.status == "queued":
                    connection.execute(_START, {"job": job.id})
                return lease


def _take(connection: sa.Connection, job_id: str, holder: Holder) -> Lease | None:
    terms = {"job": job_id, "worker": holder.worker, "seconds": holder.seconds}
    task = connection.execute(_CLAIM, terms).first()
    return Lease.of(task) if task else None


def extend(engine: sa.Engine, lease: Lease, seconds: float, done: int) -> bool:
    """Renew the lease and record its progress. False if the task is no longer this attempt's."""
    with engine.begin() as connection:
        terms = lease.key | {"seconds": seconds, "done": done}
        return connection.execute(_EXTEND, terms).rowcount == 1


def committed(engine: sa.Engine, lease: Lease) -> bool:
    """Whether this attempt's output is the task's. A commit can land and its reply be lost."""
    with reading(engine) as connection:
        return connection.scalar(_STATUS, lease.key) == "done"


def commit(
    engine: sa.Engine, holder: Holder, lease: Lease, outcome: Plan | Json, seconds: float
) -> Committed | None:
    """Record what an attempt returned after `seconds` of work. None if it has been superseded."""
    this = {"job": lease.job_id}
    with engine.begin() as connection:
        job = connection.execute(_LOCK, this).first()
        data = outcome.data if isinstance(outcome, Plan) else outcome
        done = {"status": "done", "data": None if lease.stage == FINISH else data}
        if job is None or not connection.execute(_HELD, lease.key | done).rowcount:
            return None
        opened, following = 0, None
        if lease.stage == FINISH:
            store.end(connection, lease.job_id, "succeeded", result=data, output=lease.folder)
        else:
            progress: dict[str, Any] = {"seconds": seconds, "count": len(lease.items)}
            if isinstance(outcome, Plan):
                progress["total"] = _lay_out(connection, lease.job_id, outcome)
            if job.remaining == 1:
                opened = connection.execute(_OPEN_STAGE, this).rowcount
            progress["remaining"] = opened or job.remaining - 1
            connection.execute(_ADVANCE, this | progress)
            if opened and job.spent + seconds < SPRINT:
                following = _take(connection, lease.job_id, holder)
        connection.execute(_CHARGE_OWNER, {"who": job.owner, "seconds": seconds})
        return Committed(opened, following)


def _lay_out(connection: sa.Connection, job_id: str, plan: Plan) -> int:
    """Add the shards of a plan, whose stages are in order, and the finish. Returns their items."""
    shards = [(stage, items) for stage, ranges in plan.shards.items() for items in ranges]
    rows = [
        {
            "job_id": job_id,
            "position": position,
            "stage": stage,
            "items": [items.start, items.stop, items.step],
            "status": "waiting",
        }
        for position, (stage, items) in enumerate([*shards, (FINISH, range(0))], 1)
    ]
    connection.execute(tasks.insert(), rows)
    return sum(len(items) for _, items in shards)


def release(engine: sa.Engine, lease: Lease, setback: Setback) -> None:
    """Hand a task back to be tried again, or fail its job."""
    ending, detail = setback.ending, setback.detail
    failed, lost = int(ending is Ending.FAILED), int(ending is Ending.LOST)
    handed_back = _HELD.values(
        status="ready",
        done=0,
        failures=tasks.c.failures + failed,
        losses=tasks.c.losses + lost,
        due=Now() + (tasks.c.failures + 1) * (BACK_OFF * failed),
    ).returning(tasks.c.failures, tasks.c.losses)
    with engine.begin() as connection:
        connection.execute(_LOCK, {"job": lease.job_id})
        task = connection.execute(handed_back, lease.key).first()
        if task is None:
            return
        refused = ending is Ending.REFUSED  # then the detail may hold the names of files or users
        log.warning(
            "attempt %s. %s", ending.name.lower(), "" if refused else detail, extra=lease.key
        )
        if task.failures >= FAILURES or task.losses >= LOSSES:
            detail = (
                f"Gave up on the `{lease.stage}` stage after {lease.attempt} attempts. {detail}"
            )
        elif not refused:
            tidying.note(connection, lease.job_id, tidying.STRAGGLERS)
            return
        error = {"status": setback.status, "detail": detail, "field": setback.field}
        store.end(connection, lease.job_id, "failed", error=error)
