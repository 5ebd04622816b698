"""`collarette validate`."""

from pathlib import Path
from typing import Annotated

import typer

from collarette.app.cli.options import AsJson, Out, Workers, request, with_fields
from collarette.core.settings import Json
from collarette.core.validation.settings import Validate, Validation


@with_fields(Validation)
def command(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="The database: a folder or a zip.", exists=True)
    ],
    reference: Annotated[
        Path | None,
        typer.Option(help="Real eyes, to compare with and to search for leaks.", exists=True),
    ] = None,
    textures: Annotated[
        Path | None,
        typer.Option(help="Non-iris textures for clustering. Default: built in.", exists=True),
    ] = None,
    out: Out = None,
    workers: Workers = None,
    as_json: AsJson = False,
    *,
    fields: Json,
) -> None:
    from collarette.app.cli.running import runner

    given = {"database": path, "reference": reference, "textures": textures}
    paths = {field: place for field, place in given.items() if place}
    wanted = request(Validate, fields | {field: field for field in paths})
    with runner("validate", out, workers, as_json) as local:
        used = {field: local.collection(place) for field, place in paths.items()}
        job = local.run("validate", wanted, used=used)
        local.deliver(job, summary(job.output.data))


def summary(result: Json) -> str:
    """The verdict, and a line for each check."""
    checks = (f"  {c['status']:<8}{c['title']}: {c['message']}" for c in result["checks"])
    return "\n".join([result["summary"], *checks])
