"""Celery, whose messages only wake workers. The database says what there is to do."""

import contextlib
import logging
import sqlite3

from celery import Celery
from kombu.transport.sqlalchemy import Transport

from collarette.core.errors import InputError
from collarette.worker.config import Config

WAKE = "collarette.wake"
_QUEUE = "collarette"
_POLL_SECONDS = 0.05  # embedded only: the delay before a job starts, against idle CPU

log = logging.getLogger(__name__)


class Broker:
    """Redis, or by default a throwaway SQLite file in the data folder."""

    def __init__(self, config: Config) -> None:
        self._file = None if config.broker_url else config.data_dir / "broker.db"
        options: dict[str, object] = {"max_retries": 0}
        if self._file:
            Transport.polling_interval = _POLL_SECONDS  # as an option, it would reach SQLAlchemy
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

    def declare(self) -> None:
        """Make sure of the queue. Raises if the broker is out of reach."""
        with self.celery.connection_for_write() as connection:
            self.celery.amqp.queues[_QUEUE](connection.default_channel).declare()

    def forget_delivered(self) -> None:
        """Delete the messages that the embedded transport would keep for ever."""
        if self._file:
            with contextlib.closing(self._connect_to_file()) as connection, connection:
                connection.execute("DELETE FROM kombu_message WHERE NOT visible")

    def _connect_to_file(self) -> sqlite3.Connection:
        connection = sqlite3.connect(str(self._file), timeout=10, check_same_thread=False)
        connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")
        return connection
