"""Picking and joining the rows of dataclasses whose arrays have one row an image or a pair."""

import dataclasses
from collections.abc import Sequence
from typing import Any, TypeVar, cast

import numpy as np

Table = TypeVar("Table")


def take(table: Table, rows: Any) -> Table:
    """The rows that a slice, a mask or an array of indices picks."""
    if isinstance(table, np.ndarray):
        return table[rows]
    fields = dataclasses.fields(cast(Any, table))
    return type(table)(*(take(getattr(table, field.name), rows) for field in fields))


def join(tables: Sequence[Table]) -> Table:
    """The rows of one or more tables, end to end."""
    if isinstance(tables[0], np.ndarray):
        return cast(Table, np.concatenate(cast(Any, tables)))
    names = [field.name for field in dataclasses.fields(cast(Any, tables[0]))]
    return type(tables[0])(*(join([getattr(table, name) for table in tables]) for name in names))
