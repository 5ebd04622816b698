"""Keeps a number of worker processes running, and sweeps up after them."""

import contextlib
import logging
import os
import secrets
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator

from collarette.core.threads import ONE_THREAD
from collarette.worker import database, presence, sweeper
from collarette.worker.backend import Backend
from collarette.worker.leases import Ending, Setback
from collarette.worker.runner import STALLED

_ONE_HEAP = {"MALLOC_ARENA_MAX": "1"}  # so that jobs reuse what the warming thread has freed
_SHORTEST_LIFE = 2.0  # seconds from one start to the next, so that a broken install cannot spin
_SWEEP_SECONDS = 0.5
_ERASE_SECONDS = 2.0

log = logging.getLogger(__name__)


@contextlib.contextmanager
def supervising(backend: Backend, workers: int) -> Iterator[None]:
    """Run the workers and the sweeper during the block. No process outlives it."""
    presence.retire_predecessors(backend.engine)
    stop = threading.Event()
    sweeps = [
        (lambda: presence.expire(backend.engine), _SWEEP_SECONDS),
        (sweeper.Reminder(backend), _SWEEP_SECONDS),
        (lambda: sweeper.erase(backend), _ERASE_SECONDS),
    ]
    for sweep, seconds in sweeps:
        threading.Thread(target=_repeat, args=(sweep, seconds, stop), daemon=True).start()
    keepers = [threading.Thread(target=_keep_worker, args=(backend, stop)) for _ in range(workers)]
    try:
        for keeper in keepers:
            keeper.start()
        yield
    finally:
        stop.set()
        for keeper in filter(threading.Thread.is_alive, keepers):
            keeper.join()


def _repeat(duty: Callable[[], None], seconds: float, stop: threading.Event) -> None:
    while not stop.wait(seconds):
        with _surviving():
            duty()


@contextlib.contextmanager
def _surviving() -> Iterator[None]:
    try:
        yield
    except database.UNAVAILABLE as error:
        log.warning("the database is out of reach: %s", database.reason(error))
    except Exception:
        log.exception("the supervisor will try again")


def _keep_worker(backend: Backend, stop: threading.Event) -> None:
    while not stop.is_set():
        worker, start = secrets.token_hex(8), time.monotonic()
        with _surviving():
            status = _run_worker(backend, worker, stop)
            if not stop.is_set():
                log.warning("worker exited", extra={"worker": worker, "status": status})
            presence.retire(backend.engine, worker, _judge(0 if stop.is_set() else status))
        stop.wait(start + _SHORTEST_LIFE - time.monotonic())


def _run_worker(backend: Backend, worker: str, stop: threading.Event) -> int:
    """Start a worker, and return its exit status when it dies or `stop` is set."""
    command = [sys.executable, "-P", "-m", "collarette.worker.process", worker]
    variables = _ONE_HEAP | os.environ | ONE_THREAD
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=variables) as process:
        try:
            assert process.stdin is not None
            process.stdin.write(backend.config.model_dump_json(exclude={"api_keys"}).encode())
            process.stdin.write(b"\n")
            process.stdin.flush()
            log.info("worker started", extra={"worker": worker, "worker_pid": process.pid})
            while process.poll() is None and not stop.wait(0.1):
                pass
        finally:
            process.kill()
    return process.returncode


def _judge(status: int) -> Setback:
    if status in (0, -signal.SIGINT, -signal.SIGTERM):
        return Setback(Ending.STOPPED, "Its worker was stopped.")
    if status == -9:  # SIGKILL, which has no name on Windows
        return Setback(Ending.LOST, "Its worker was killed, perhaps for lack of memory.")
    if status == STALLED:
        return Setback(Ending.FAILED, "It stopped making progress.")
    return Setback(Ending.FAILED, f"Its worker crashed with status {status}.")
