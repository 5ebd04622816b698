"""Celery, whose messages only wake workers. The database says what there is to do."""

import contextlib
import logging
import sqlite3
import time

from celery import Celery
from kombu.transport.sqlalchemy import Transport

from collarette.core.errors import InputError
from collarette.worker.config import Config

WAKE = "collarette.wake"
_QUEUE = "collarette"
# Embedded only: the delay before a job starts, against idle CPU. Jobs come in runs, so a worker
# looks more often for a while after each.
_POLL_SECONDS, _EAGER_POLL_SECONDS, _EAGER_SECONDS = 0.05, 0.005, 1

log = logging.getLogger(__name__)


class Broker:
    """Redis, or by default a throwaway SQLite file in the data folder."""

    def __init__(self, config: Config) -> None:
        self._file = None if config.broker_url else config.data_dir / "broker.db"
        self._eager_until = 0.0
        options: dict[str, object] = {"max_retries": 0}
        if self._file:
            # As an option, it would reach SQLAlchemy.
            Transport.polling_interval = property(lambda _: self._poll_seconds())
            options["creator"] = self._connect_to_file
        elif str(config.broker_url).startswith(("redis://", "rediss://", "redis+socket://")):
            options |= {"socket_connect_timeout": 1, "socket_timeout": 3, "socket_keepalive": True}
            # An emulated ack that fails, as Redis restarts, leaves the worker deaf for good.
            options["ack_emulation"] = False
        else:
            raise InputError("COLLARETTE_BROKER_URL must be redis://... or rediss://...")
        url = config.broker_url or f"sqla+sqlite:///{self._file}"
        self.celery = Celery("collarette", broker=url, set_as_current=False)
        self.celery.conf.update(
            broker_transport_options=options,
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            task_default_queue=_QUEUE,
            task_ignore_result=True,
            task_publish_retry=False,
            worker_enable_remote_control=False,
            worker_prefetch_multiplier=1,
        )

    def wake(self, job_id: str, workers: int = 1) -> None:
        """Tell that many workers of a job. If the broker is down, the sweeper tells them later."""
        try:
            for _ in range(workers):
                self.celery.send_task(WAKE, (job_id,), ignore_result=True)
        except Exception as error:
            log.warning("could not wake a worker: %s", error, extra={"job": job_id})

    def expect_more(self) -> None:
        """Note that this worker has just served a message."""
        self._eager_until = time.monotonic() + _EAGER_SECONDS

    def declare(self) -> None:
        """Make sure of the queue. Raises if the broker is out of reach."""
        with self.celery.connection_for_write() as connection:
            self.celery.amqp.queues[_QUEUE](connection.default_channel).declare()

    def forget_delivered(self) -> None:
        """Delete the messages that the embedded transport would keep for ever."""
        if self._file:
            with contextlib.closing(self._connect_to_file()) as connection, connection:
                connection.execute("DELETE FROM kombu_message WHERE NOT visible")

    def _poll_seconds(self) -> float:
        return _EAGER_POLL_SECONDS if time.monotonic() < self._eager_until else _POLL_SECONDS

    def _connect_to_file(self) -> sqlite3.Connection:
        connection = sqlite3.connect(str(self._file), timeout=10, check_same_thread=False)
        connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")
        return connection
