"""`collarette migrate`."""


def command() -> None:
    from collarette.app import lifecycle
    from collarette.worker import config

    lifecycle.start(config.load())
    print("The database is up to date.")
