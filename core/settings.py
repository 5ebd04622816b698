"""The base of every model that users fill in."""

import difflib
import json
from collections.abc import Mapping
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, model_validator

from collarette.core.errors import InputError

Json = dict[str, Any]


class Settings(BaseModel):
    """Frozen, and refuses unknown fields. An attribute's docstring is its public description."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )

    @classmethod
    def filled_in(cls, given: dict[str, Any]) -> dict[str, Any]:
        """The given fields, with any default that depends on another field."""
        return given

    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, given: Any) -> Any:
        """Names and choices may have any letter case, and null means left out."""
        if not isinstance(given, dict):
            return given
        names = {name.lower(): name for name in cls.model_fields}
        meant: dict[str, Any] = {}
        for written, value in given.items():
            name = names.get(str(written).strip().lower(), str(written))
            if name in meant:
                raise ValueError(f"{name} is given twice")
            if name in cls.model_fields:
                if value is None:
                    continue
                value = _as_typed(name, cls.model_fields[name].annotation, value)
            meant[name] = value
        return cls.filled_in(meant)


def _as_typed(name: str, annotation: Any, value: Any) -> Any:
    options = (annotation, *get_args(annotation))
    if isinstance(value, bool) and (int in options or float in options):
        raise ValueError(f"{name} must be a number, not true or false")
    if isinstance(value, str) and any(get_origin(option) is Literal for option in options):
        return value.strip().lower()
    return value


def parse_json(data: bytes) -> Any:
    """JSON in UTF-8 or UTF-16, with or without a byte-order mark. A repeated name is refused."""
    return json.loads(data, object_pairs_hook=_without_repeats)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in pairs:
        if name in values:
            raise InputError(f"{name[:100]} is given twice.", name[:100])
        values[name] = value
    return values


def explain(model: type[BaseModel], fault: Mapping[str, Any]) -> str:
    """One of pydantic's errors as `field: cause`, with the nearest real name to a misspelt one."""
    *parents, last = fault["loc"] or ("",)
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        for parent in parents:
            inner = model.model_fields.get(parent)
            if inner and isinstance(inner.default, BaseModel):
                model = type(inner.default)
        near = difflib.get_close_matches(str(last).lower(), model.model_fields, n=1)
        message = "unknown field" + (f" (did you mean {near[0]}?)" if near else "")
    return f"{'.'.join(map(str, fault['loc']))}: {message}" if fault["loc"] else message
