"""The kinds of job. Each is a module here with a `KIND`."""

import importlib
from typing import Any

from collarette.worker.task import Kind

NAMES = ("localize", "analyze", "synthesize", "validate", "verify", "identify")


def load(name: str) -> Kind[Any]:
    """The kind of that name. Its module is imported on first use, as the science loads slowly."""
    return importlib.import_module(f"{__name__}.{name}").KIND
