"""A worker process: a Celery worker on one core, for as long as its supervisor lives.

Its id is its argument. Its settings are the first line of its standard input, which keeps secrets
out of process lists, and the end of that input means that the supervisor has gone.
"""

import functools
import os
import signal
import sys
import threading
from collections.abc import Callable

_NICENESS = 5  # with every core busy, the API still answers promptly


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # any task may be cut short, so just exit
    os.nice(_NICENESS)

    from collarette.core.threads import use_one_thread
    from collarette.worker import broker, logs, warming
    from collarette.worker.backend import Backend
    from collarette.worker.config import Config
    from collarette.worker.runner import LANES, Runner

    worker = sys.argv[1]
    config = Config.model_validate_json(sys.stdin.readline() or sys.exit())
    logs.configure(config.log_level)
    use_one_thread()
    backend = Backend.open(config)
    runner = Runner(backend, worker)
    celery = backend.broker.celery

    @celery.task(name=broker.WAKE)  # type: ignore[untyped-decorator]
    def wake(job_id: str) -> None:
        runner.drain()
        backend.broker.expect_more()

    warm_up = functools.partial(warming.warm_up, runner.idle)
    duties: list[Callable[[], None]] = [_follow_supervisor, warm_up, runner.beat]
    duties += [runner.look_unasked, *[runner.overtake] * (LANES - 1)]
    for duty in duties:
        threading.Thread(target=duty, daemon=True).start()
    celery.set_current()
    celery.WorkController(
        hostname=f"collarette@{worker}",
        pool_cls="solo",
        concurrency=1,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()
    os._exit(1)  # Celery gave up, and the supervisor starts another worker


def _follow_supervisor() -> None:
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    main()
