"""Options that the commands share, and options made from a request's own fields."""

import functools
import inspect
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import typer
from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from collarette.core.errors import InputError
from collarette.core.settings import Json, explain, parse_json

Request = TypeVar("Request", bound=BaseModel)
Command = Callable[..., None]

Paths = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="Images, folders or zips.", exists=True)
]
Out = Annotated[
    Path | None,
    typer.Option("--out", "-o", dir_okay=False, help="The zip to write. Default: a new file here."),
]
Workers = Annotated[
    int | None, typer.Option(min=1, max=1024, help="Processes. Default: one for each core.")
]
AsJson = Annotated[
    bool, typer.Option("--json", help="Print the job's result, alone, on standard output.")
]


def with_fields(model: type[BaseModel], skip: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command an option for each field of a request. It gets those given as `fields`."""
    names = [name for name in model.model_fields if name not in skip]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            given = {name: arguments.pop(name) for name in names}
            command(**arguments, fields={k: v for k, v in given.items() if v is not None})

        own = [p for p in inspect.signature(command).parameters.values() if p.name != "fields"]
        parameters = [*own, *(_option(name, model.model_fields[name]) for name in names)]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def request(model: type[Request], fields: Json) -> Request:
    """The request with these fields. Raises InputError that names each one at fault."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise InputError("; ".join(explain(model, fault) for fault in error.errors())) from error


def _option(name: str, field: FieldInfo) -> inspect.Parameter:
    kind: Any = field.annotation
    settings: Json = {"metavar": "N" if kind in (int, float) else "TEXT"}
    if kind is bool:
        settings = {}
    elif get_origin(kind) is Literal:
        settings = {"metavar": "|".join(get_args(kind))}
    elif isinstance(field.default, BaseModel):
        settings = {"metavar": "JSON", "parser": _json}
    shown = isinstance(field.default, int | float) and kind is not bool
    option = typer.Option(
        help=" ".join(str(field.description).replace("`", "").split()),
        show_default=str(field.default) if shown else False,
        **settings,
    )
    annotation = Annotated[bool | None if kind is bool else str | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def _json(text: str) -> Any:
    try:
        return parse_json(text.encode())
    except ValueError as error:
        raise typer.BadParameter(f"not JSON: {error}") from error
