"""`collarette synthesize`."""

from pathlib import Path
from typing import Annotated

import typer

from collarette.app.cli.options import AsJson, Out, Workers, request, with_fields
from collarette.core.errors import InputError
from collarette.core.settings import Json, parse_json
from collarette.core.synthesis.spec import Spec
from collarette.worker.kinds.requests import Localize

SpecFile = Annotated[
    Path | None,
    typer.Option(
        "--spec", exists=True, dir_okay=False, help="A spec as JSON. Options override its fields."
    ),
]


@with_fields(Spec)
def command(
    spec_file: SpecFile = None,
    out: Out = None,
    workers: Workers = None,
    as_json: AsJson = False,
    *,
    fields: Json,
) -> None:
    from collarette.app.cli.running import runner

    spec = request(Spec, (_read_spec(spec_file) if spec_file else {}) | fields)
    if spec.source and not Path(spec.source).exists():
        recorded = spec.source.startswith("sha256:")
        hint = "is only a digest: give the images with --source" if recorded else "does not exist"
        raise InputError(f"the source {spec.source} {hint}")
    with runner("synthesize", out, workers, as_json) as local:
        used = {}
        if spec.source:
            used["source"] = local.run("localize", Localize(), [Path(spec.source)])
        local.deliver(
            local.run("synthesize", spec, used=used),
            f"Drew {spec.identities:,} x {spec.samples:,} images by {spec.method}, "
            f"with seed {spec.seed}.",
        )


def _read_spec(path: Path) -> Json:
    try:
        fields = parse_json(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from error
    if not isinstance(fields, dict):
        raise InputError(f'{path} must hold a JSON object, such as {{"identities": 10}}')
    fields.pop("version", None)  # an archive's spec.json records it
    return fields
