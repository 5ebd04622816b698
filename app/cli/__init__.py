"""The `collarette` command. Only the command that is run is imported, so help is quick."""

import atexit
import gc
import importlib
import os
import signal
import sys
from typing import Annotated

import typer

from collarette.core.errors import CollaretteError
from collarette.core.threads import ONE_THREAD

_NEW_OBJECTS = 20_000  # between garbage collections: imports go faster, and cycles live longer
_COMMANDS = {
    "synthesize": "Make a labelled database of people who don't exist.",
    "localize": "Find each image's iris: boundaries, quality, mask and strip.",
    "analyze": "Find the interaction structure of eyes, strips or textures.",
    "validate": "Say whether a database can be trusted, with a report.",
    "serve": "Run the HTTP service and its workers.",
    "worker": "Run more workers for a service, here or on another machine.",
    "migrate": "Bring the service's database up to date.",
}


def main() -> None:
    """Run the command in `sys.argv`. An expected failure is one line and exit status 1."""
    os.environ.update(ONE_THREAD)
    gc.set_threshold(_NEW_OBJECTS)
    atexit.register(gc.freeze)  # or exiting would spend half a second on collecting
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that scratch files are removed
    wanted = next((word for word in sys.argv[1:] if word in _COMMANDS), None)
    try:
        _cli(wanted)(prog_name="collarette")
    except (CollaretteError, OSError) as error:
        sys.exit(f"Error: {error}")


def _cli(wanted: str | None) -> typer.Typer:
    """The command line, in which the commands other than `wanted` are only listed."""
    cli = typer.Typer(
        callback=_options,
        help="Localize, analyze, synthesize and validate iris images.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, summary in _COMMANDS.items():
        module = importlib.import_module(f"{__name__}.{name}") if name == wanted else None
        cli.command(name, help=summary)(module.command if module else lambda: None)
    return cli


def _print_version(wanted: bool) -> None:
    if wanted:
        print("collarette", importlib.import_module("importlib.metadata").version("collarette"))
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass
