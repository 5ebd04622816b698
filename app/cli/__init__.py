"""The `collarette` command. Commands import the science only when they run, so help is quick."""

import importlib
import os
import signal
import sys
from typing import Annotated

import typer

from collarette.core.errors import CollaretteError
from collarette.core.threads import ONE_THREAD

_COMMANDS = ("synthesize", "localize", "analyze", "validate", "serve", "worker", "migrate")

cli = typer.Typer(
    help="Localize, analyze, synthesize and validate iris images.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _name in _COMMANDS:
    cli.command(_name)(importlib.import_module(f"{__name__}.{_name}").command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print("collarette", importlib.import_module("importlib.metadata").version("collarette"))
        raise typer.Exit


@cli.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run the command in `sys.argv`. An expected failure is one line and exit status 1."""
    os.environ.update(ONE_THREAD)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that scratch files are removed
    try:
        cli(prog_name="collarette")
    except (CollaretteError, OSError) as error:
        sys.exit(f"Error: {error}")
