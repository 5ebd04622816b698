"""Frozen dataclasses of arrays as bytes, so that one task can hand a model to the next."""

import dataclasses
import io
import typing
from typing import IO, Any, TypeVar

import numpy as np

Record = TypeVar("Record")


def save(record: Any, file: IO[bytes]) -> None:
    """Write an .npz of a dataclass of arrays, numbers, text, None or further such dataclasses."""
    np.savez(file, allow_pickle=False, **_flatten(record, ""))


def load(cls: type[Record], file: IO[bytes]) -> Record:
    """The `cls` that `save` wrote."""
    with np.load(file) as arrays:
        return _build(cls, dict(arrays), "")


def pack(record: Any) -> bytes:
    """What `save` writes, for a record that is small enough to hold twice."""
    save(record, buffer := io.BytesIO())
    return buffer.getvalue()


def unpack(cls: type[Record], data: bytes) -> Record:
    """The `cls` that `pack` wrote."""
    return load(cls, io.BytesIO(data))


def _flatten(record: Any, prefix: str) -> dict[str, Any]:
    arrays: dict[str, Any] = {}
    for field in dataclasses.fields(record):
        value = getattr(record, field.name)
        if dataclasses.is_dataclass(value):
            arrays |= _flatten(value, f"{prefix}{field.name}.")
        elif value is not None:
            arrays[prefix + field.name] = value
    return arrays


def _build(cls: Any, arrays: dict[str, np.ndarray], prefix: str) -> Any:
    values: dict[str, Any] = {}
    hints = typing.get_type_hints(cls)
    for field in dataclasses.fields(cls):
        key, hint = prefix + field.name, hints[field.name]
        if key in arrays:
            values[field.name] = arrays[key] if arrays[key].ndim else arrays[key].item()
        elif any(name.startswith(f"{key}.") for name in arrays):
            inner = next(filter(dataclasses.is_dataclass, (hint, *typing.get_args(hint))))
            values[field.name] = _build(inner, arrays, f"{key}.")
        else:
            values[field.name] = None
    return cls(**values)
