"""Request bodies: JSON read within a limit, and multipart streamed straight into storage."""

import hashlib
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack
from typing import IO, Any

from fastapi import HTTPException, Request
from pydantic import ByteSize
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from collarette.core import limits
from collarette.core.errors import InputError, LimitError
from collarette.core.settings import parse_json
from collarette.worker import tidying, uploads
from collarette.worker.backend import Backend

FILES = "files"
_JSON_BYTES = 2**20
_FIELD_BYTES, _FIELDS, _NAME_LENGTH = 2**16, 100, 1024
_BATCH_BYTES = 2**20  # parsed in a thread at a time: hand-overs against memory


async def read_json(request: Request) -> Any:
    """The body as JSON, whatever its content type says. A byte-order mark or UTF-16 is fine."""
    body = b"".join([data async for data in batches(request, _JSON_BYTES)])
    try:
        return parse_json(body)
    except (ValueError, RecursionError) as error:
        why = str(error).partition(";")[0] if body else "it is empty; send {} for the defaults"
        raise HTTPException(400, f"The body is not JSON: {why}.") from error


async def batches(request: Request, limit: int) -> AsyncIterator[bytes]:
    """The body in large pieces. Raises as soon as it is known to be longer than `limit`."""
    too_long = LimitError(f"The request is over the limit of {ByteSize(limit).human_readable()}.")
    if declared_length(request) > limit:
        raise too_long
    batch, size = bytearray(), 0
    async for data in request.stream():
        if (size := size + len(data)) > limit:
            raise too_long
        batch += data
        if len(batch) >= _BATCH_BYTES:
            yield bytes(batch)
            batch.clear()
    yield bytes(batch)


def declared_length(request: Request) -> int:
    """The Content-Length, which the server has checked to be a number, or 0."""
    return int(request.headers.get("content-length", 0))


class Form:
    """A multipart body as it arrives. Its files go end to end into the folder of job `job_id`.

    Starlette's parser would hold each file under a megabyte in memory, and each larger one open.
    The methods block, so they are called in threads.
    """

    def __init__(self, backend: Backend, job_id: str, content_type: str, digest: bool) -> None:
        self.fields: dict[str, str] = {}
        self.files: list[tuple[str, int]] = []
        self.digest = hashlib.sha256() if digest else None
        self._backend, self._job_id = backend, job_id
        self._folder = backend.folder(job_id) / uploads.UPLOADS
        self._open = ExitStack()
        self._file: IO[bytes] | None = None
        self._renewed = -float("inf")
        self._header, self._value = bytearray(), bytearray()
        self._options: dict[bytes, bytes] = {}
        self._size = 0
        self._complete = False
        media_type, options = parse_options_header(content_type)
        if media_type != b"multipart/form-data" or not 0 < len(options.get(b"boundary", b"")) < 200:
            raise HTTPException(
                415, f"Send multipart/form-data with `{FILES}`, as in: curl -F {FILES}=@eye.png"
            )
        self._parser = MultipartParser(
            options[b"boundary"],
            {
                "on_header_field": lambda data, a, b: self._header.extend(data[a:b]),
                "on_header_value": lambda data, a, b: self._value.extend(data[a:b]),
                "on_header_end": self._end_header,
                "on_headers_finished": self._begin_part,
                "on_part_data": self._take,
                "on_part_end": self._end_part,
                "on_end": lambda: setattr(self, "_complete", True),
            },
        )

    def feed(self, data: bytes, expected: int) -> None:
        """Parse the next piece of a body of which `expected` bytes, or more, are still to come."""
        if max(len(data), expected) > self._backend.room():
            raise LimitError("The server's disk has no room for this upload.", FILES)
        if time.monotonic() - self._renewed > tidying.STRAGGLERS / 10:
            tidying.postpone(self._backend.engine, self._job_id)
            self._renewed = time.monotonic()
        try:
            self._parser.write(data)
        except FormParserError as error:
            raise HTTPException(400, "The body is not well-formed multipart/form-data.") from error

    def store(self) -> None:
        """Make the files durable, now that the body has ended."""
        if not self._complete:
            raise HTTPException(400, "The multipart body ends before its last boundary.")
        if not self.files:
            raise InputError(f"No file was sent. Add one as `{FILES}`.", FILES)
        self._open.close()
        self._folder.sync()

    def discard(self) -> None:
        """Erase what has arrived, unless it has become a job."""
        self._open.__exit__(InputError, InputError("discarded"), None)
        tidying.tidy(self._backend, self._job_id)

    def _end_header(self) -> None:
        if self._header.lower() == b"content-disposition":
            self._options = parse_options_header(bytes(self._value))[1]
        self._header.clear()
        self._value.clear()

    def _text(self, option: bytes) -> str:
        return self._options.get(option, b"").decode(errors="replace")

    def _begin_part(self) -> None:
        name = self._text(b"name")[:100]
        if name != FILES:
            if b"filename" in self._options:
                raise InputError(f"Send files as `{FILES}`, not as `{name}`.", name)
            if name in self.fields:
                raise InputError(f"{name} is given twice.", name)
            if len(self.fields) == _FIELDS:
                raise LimitError(f"The form has over {_FIELDS} fields.")
        elif b"filename" not in self._options:
            raise InputError(f"`{FILES}` is text, not a file. With curl, put @ before it.", FILES)
        elif len(self._text(b"filename")) > _NAME_LENGTH:
            raise LimitError(f"A file's name is over {_NAME_LENGTH} characters.", FILES)
        elif len(self.files) == limits.UPLOADED_IMAGES:
            raise LimitError(f"The form has over {limits.UPLOADED_IMAGES:,} files.", FILES)
        elif self._file is None:
            self._file = self._open.enter_context(self._folder.writer(uploads.FILE))

    def _take(self, data: bytes, start: int, end: int) -> None:
        piece = memoryview(data)[start:end]
        self._size += len(piece)
        if self._file and b"filename" in self._options:
            self._file.write(piece)
            if self.digest:
                self.digest.update(piece)
        elif self._size > _FIELD_BYTES:
            raise LimitError(f"A field is over {_FIELD_BYTES} bytes.", self._text(b"name")[:100])
        else:
            self._value += piece

    def _end_part(self) -> None:
        if b"filename" not in self._options:
            name = self._text(b"name")[:100]
            try:
                self.fields[name] = self._value.decode()
            except UnicodeDecodeError:
                raise InputError(f"{name} is not UTF-8 text.", name) from None
        elif self._size or self._text(b"filename"):  # a browser sends an unused input as neither
            self.files.append((self._text(b"filename") or "upload", self._size))
        self._options, self._size = {}, 0
        self._value.clear()
