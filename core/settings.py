"""The base of every model that users fill in."""

import difflib
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Frozen, and refuses unknown fields. An attribute's docstring is its public description."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )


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
