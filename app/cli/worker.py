"""`collarette worker`."""

from typing import Annotated

import typer

from collarette.app.cli.options import Workers


def command(
    workers: Workers = None,
    check: Annotated[
        bool, typer.Option("--check", help="Start none; fail unless one is alive on this machine.")
    ] = False,
) -> None:
    import time

    from collarette.app import lifecycle
    from collarette.worker import config, local
    from collarette.worker.supervisor import supervising

    if check:
        lifecycle.check_workers(config.load())
        return
    with lifecycle.until_stopped():
        backend = lifecycle.start(config.load())
        lifecycle.await_store(backend)
        with supervising(backend, workers or local.cores()):
            while True:
                time.sleep(3600)
