"""What the analysis's pictures and the report's charts share."""

import contextlib
import threading
from collections.abc import Iterator, Mapping
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_DRAWING = threading.Lock()  # matplotlib's style and its parsers are global


@contextlib.contextmanager
def drawing(style: Mapping[Any, Any]) -> Iterator[None]:
    """Charts are made and rendered within this block."""
    with _DRAWING, mpl.rc_context(dict(style)):
        yield


def axes(width: float, height: float, **settings: Any) -> Axes:
    """One chart of so many inches, with fixed margins: fitting them would draw it twice."""
    left = 0.8 if "ylabel" in settings else 0.15
    bottom = 0.5 if "xlabel" in settings else 0.3
    box = (left / width, bottom / height, 1 - (left + 0.15) / width, 1 - (bottom + 0.3) / height)
    return Figure((width, height), 100).add_axes(box, **settings)
