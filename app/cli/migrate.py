"""`collarette migrate`."""


def command() -> None:
    """Bring the service's database up to date. `serve` and `worker` also do so as they start."""
    from collarette.app import lifecycle
    from collarette.worker import config

    lifecycle.start(config.load())
    print("The database is up to date.")
