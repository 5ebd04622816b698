"""How the service's commands start and stop."""

import contextlib
import itertools
import logging
import os
import signal
import time
from collections.abc import Iterator

import obstore.exceptions
import sqlalchemy as sa

from collarette import migrations
from collarette.core.errors import CollaretteError
from collarette.worker import database, logs, presence
from collarette.worker.backend import Backend
from collarette.worker.config import Config
from collarette.worker.tables import installation

log = logging.getLogger(__name__)


def start(config: Config) -> Backend:
    """Open the backend and bring the database up to date. Raises if that cannot be done."""
    os.umask(0o077)  # which the workers inherit
    logs.configure(config.log_level)
    backend = Backend.open(config)
    with _explained():
        migrations.upgrade(backend.engine)
    try:
        backend.broker.declare()
    except Exception as error:
        log.warning("jobs will wait, as the broker is out of reach: %s", error)
    return backend


def check_workers(config: Config) -> None:
    """Raise unless a worker is alive on this machine."""
    with _explained():
        if not presence.alive_here(database.connect(config)):
            raise CollaretteError("No worker is alive on this machine.")


def mark_store(backend: Backend) -> None:
    """Leave a file by which workers know that they see the same store as the API."""
    with _explained():
        backend.storage.write(_marker(backend), b"")


def await_store(backend: Backend) -> None:
    """Wait for the API's mark. A worker with a store of its own would fail or lose every job."""
    marker = _marker(backend)
    for tries in itertools.count():
        try:
            backend.storage.read(marker)
            return
        except FileNotFoundError:
            why = "`collarette serve` has not started yet, or has another COLLARETTE_STORAGE_URL"
        except obstore.exceptions.BaseError as error:
            why = database.reason(error)
        if tries % 30 == 0:
            log.warning("waiting for the file store: %s", why)
        time.sleep(1)


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except sa.exc.DBAPIError as error:
        raise CollaretteError(f"Cannot use the database: {database.reason(error)}") from None
    except (obstore.exceptions.BaseError, OSError) as error:
        raise CollaretteError(f"Cannot use the file store: {database.reason(error)}") from None


def _marker(backend: Backend) -> str:
    with database.reading(backend.engine) as connection:
        return f"installation-{connection.scalar(sa.select(installation.c.id))}"


@contextlib.contextmanager
def until_stopped() -> Iterator[None]:
    """Leave the block quietly on Ctrl-C or SIGTERM."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        yield
