"""How pixel loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a loop with numba: serial, cached on disk, and without the GIL.

    A parallel kernel would not survive a fork, and one that held the GIL would starve a worker's
    heartbeat. Floating-point sums may be reordered, and NaN and infinity keep their meaning.
    """
    flags = {"reassoc", "contract", "arcp", "nsz", "afn"}
    compile_ = numba.njit(cache=True, nogil=True, fastmath=flags, error_model="numpy")
    return cast(Function, compile_(function))
