"""Which workers are alive, and what becomes of the tasks of those that are not."""

import socket

import psutil
import sqlalchemy as sa

from collarette.worker import leases
from collarette.worker.database import Now, reading
from collarette.worker.leases import Ending, Lease, Setback
from collarette.worker.tables import tasks, workers

_ALIVE = sa.select(sa.func.count()).select_from(workers).where(workers.c.due > Now())
_RUNNING = sa.select(*leases.COLUMNS).where(tasks.c.status == "running")
_IDLE = _ALIVE.where(workers.c.id.not_in(_RUNNING.with_only_columns(tasks.c.worker)))
_CLOCK_SLACK = 1.0  # seconds by which two readings of a process's birth may differ


def announce(engine: sa.Engine, worker: str, seconds: float) -> None:
    """Count this process as a live worker for the next `seconds`."""
    due = Now() + seconds
    with engine.begin() as connection:
        if not connection.execute(workers.update().filter_by(id=worker).values(due=due)).rowcount:
            this = psutil.Process()
            where = {"host": socket.gethostname(), "pid": this.pid, "born": this.create_time()}
            connection.execute(workers.insert().values(id=worker, due=due, **where))


def alive(engine: sa.Engine, *, idle: bool = False) -> int:
    """The number of live workers, or of those among them that hold no task."""
    with reading(engine) as connection:
        return connection.execute(_IDLE if idle else _ALIVE).scalar_one()


def alive_here(engine: sa.Engine) -> int:
    """The number of live workers on this machine."""
    with reading(engine) as connection:
        return connection.execute(_ALIVE.filter_by(host=socket.gethostname())).scalar_one()


def retire(engine: sa.Engine, worker: str, setback: Setback) -> None:
    """Hand back the tasks of a worker that has exited, before its leases run out."""
    with reading(engine) as connection:
        held = connection.execute(_RUNNING.where(tasks.c.worker == worker)).all()
    for task in held:
        leases.release(engine, Lease.of(task), setback)
    with engine.begin() as connection:
        connection.execute(workers.delete().filter_by(id=worker))


def retire_predecessors(engine: sa.Engine) -> None:
    """Retire this machine's workers that died with their supervisor."""
    with reading(engine) as connection:
        local = connection.execute(sa.select(workers).filter_by(host=socket.gethostname())).all()
    for worker in local:
        if not _exists(worker.pid, worker.born):
            retire(engine, worker.id, Setback(Ending.LOST, "The service was killed."))


def expire(engine: sa.Engine) -> None:
    """Hand back the tasks whose leases have run out, and forget workers that have gone silent."""
    with reading(engine) as connection:
        overdue = connection.execute(_RUNNING.where(tasks.c.due < Now())).all()
        silent = connection.scalar(sa.select(workers.c.id).where(workers.c.due < Now()).limit(1))
    for task in overdue:
        leases.release(engine, Lease.of(task), Setback(Ending.LOST, "Its worker fell silent."))
    if silent:
        with engine.begin() as connection:
            connection.execute(workers.delete().where(workers.c.due < Now()))


def _exists(pid: int, born: float) -> bool:
    try:
        process = psutil.Process(pid)
        same = abs(process.create_time() - born) < _CLOCK_SLACK
        return same and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
