"""Several stored pieces read as one seekable file."""

import bisect
import io
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import IO, Any


@dataclass(frozen=True)
class Span:
    """`size` bytes somewhere. `read(start, end)` fetches a range of them."""

    size: int
    read: Callable[[int, int], bytes]

    @classmethod
    def of(cls, data: bytes) -> "Span":
        """Bytes in memory."""
        return cls(len(data), lambda start, end: data[start:end])

    def open(self) -> IO[bytes]:
        """The bytes as a seekable stream."""
        return io.BufferedReader(SpanReader([self]), 2**16)


class SpanReader(io.RawIOBase):
    """The spans end to end. One read stays within one span, so wrap this in a buffer."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._spans = spans
        self._starts = [0, *itertools.accumulate(span.size for span in spans)]
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._starts[-1])[whence]
        if position < 0:
            raise OSError("cannot seek before the start of the file")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        index = bisect.bisect_right(self._starts, self._position) - 1
        if index == len(self._spans) or not len(buffer):
            return 0
        span, start = self._spans[index], self._position - self._starts[index]
        data = span.read(start, min(span.size, start + len(buffer)))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
