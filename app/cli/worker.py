"""`collarette worker`."""

from collarette.app.cli.options import Workers


def command(workers: Workers = None) -> None:
    """Run more workers for a service, here or on another machine."""
    import time

    from collarette.app import lifecycle
    from collarette.worker import config, local
    from collarette.worker.supervisor import supervising

    with lifecycle.until_stopped():
        backend = lifecycle.start(config.load())
        with supervising(backend, workers or local.cores()):
            while True:
                time.sleep(3600)
