"""How the service's commands start and stop."""

import contextlib
import logging
import signal
from collections.abc import Iterator

from collarette import migrations
from collarette.core.errors import CollaretteError
from collarette.worker import database, logs
from collarette.worker.backend import Backend
from collarette.worker.config import Config

log = logging.getLogger(__name__)


def start(config: Config) -> Backend:
    """Open the backend and bring the database up to date. Raises if that cannot be done."""
    logs.configure(config.log_level)
    backend = Backend.open(config)
    try:
        migrations.upgrade(backend.engine)
    except database.UNAVAILABLE as error:
        raise CollaretteError(f"Cannot use the database: {database.reason(error)}") from None
    try:
        backend.broker.declare()
    except Exception as error:
        log.warning("jobs will wait, as the broker is out of reach: %s", error)
    return backend


@contextlib.contextmanager
def until_stopped() -> Iterator[None]:
    """Leave the block quietly on Ctrl-C or SIGTERM."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        yield
