"""A job's archive, single files of it, and links that let a browser fetch them without a key."""

import datetime
import functools
import hmac
import re
import time
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import IO, Annotated, Any

import sqlalchemy as sa
from fastapi import APIRouter, Depends, Header, HTTPException, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from collarette.app import context, views
from collarette.app.context import Bearer, Owner, Services
from collarette.app.routes.jobs import JobId
from collarette.app.watching import Watch
from collarette.core.archive.parts import Archive
from collarette.worker import jobs
from collarette.worker.archives import open_archive
from collarette.worker.backend import Backend
from collarette.worker.database import reading
from collarette.worker.errors import ConflictError, NotFoundError
from collarette.worker.storage import Folder
from collarette.worker.tables import installation

router = APIRouter(prefix="/jobs", tags=["jobs"])

_CHUNK = 4 * 2**20  # read at a time: requests to the store against memory for each download
_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".bmp": "image/bmp",
    ".svg": "image/svg+xml",
    ".csv": "text/csv",
    ".txt": "text/plain",
    ".json": "application/json",
    ".html": "text/html",
}
_SANDBOX = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Links(views.View):
    """Paths that work without a key until they expire, or the owner's keys change."""

    download: str
    files: str
    """Put a file's path in the archive in place of `{path}`."""
    expires_at: datetime.datetime


async def _succeeded(job_id: JobId, owner: Owner, watcher: Watch) -> jobs.Row:
    job = await watcher.job(owner, job_id)
    if job.status != "succeeded":
        raise ConflictError(f"The job has no archive: its status is {job.status}.", "id")
    return job


async def _readable(
    request: Request,
    job_id: JobId,
    backend: Services,
    watcher: Watch,
    bearer: Bearer,
    token: Annotated[
        str | None, Query(description="From a signed link, in place of a key.")
    ] = None,
) -> jobs.Row:
    if token is None or bearer is not None or not backend.config.api_keys:
        owner = await context.authenticate(request, bearer)
    else:
        owner = await run_in_threadpool(_signer, backend, job_id, token)
    return await _succeeded(job_id, owner, watcher)


Readable = Annotated[jobs.Row, Depends(_readable)]
Range = Annotated[str | None, Header(alias="Range", description="One range, as `bytes=100-`.")]


def _bytes_of(media_type: str) -> dict[int | str, dict[str, Any]]:
    content = {media_type: {"schema": {"type": "string", "format": "binary"}}}
    return {
        200: {"description": "The whole file", "content": content},
        206: {"description": "The range asked for", "content": content},
    }


@router.post("/{id}/sign")
def sign_links(job: Annotated[jobs.Row, Depends(_succeeded)], backend: Services) -> Links:
    """Make short-lived links to a job's archive and its files, for a browser."""
    expiry = int(time.time()) + 1 + backend.config.link_seconds
    query = f"?token={_token(backend, job.owner, job.id, str(expiry))}"
    return Links(
        download=f"/jobs/{job.id}/download{query}",
        files=f"/jobs/{job.id}/files/{{path}}{query}",
        expires_at=datetime.datetime.fromtimestamp(expiry, datetime.UTC),
    )


@router.head("/{id}/download", include_in_schema=False)
@router.get("/{id}/download", response_class=Response, responses=_bytes_of("application/zip"))
def download(request: Request, job: Readable, backend: Services, range_: Range = None) -> Response:
    """Download the job's zip. An interrupted download resumes with `Range`."""
    archive = _archive(backend.folder(job.id) / job.output)
    headers = {
        "Content-Disposition": f'attachment; filename="{job.kind}-{job.id}.zip"',
        "ETag": f'"{job.id}"',
    }
    return _send(request, range_, archive.open(), archive.size, "application/zip", headers)


@router.get("/{id}/files/{path:path}", response_class=Response, responses=_bytes_of("*/*"))
def read_file(
    request: Request,
    job: Readable,
    backend: Services,
    path: Annotated[str, Path(description="A path in the archive.", examples=["eyes.csv"])],
    range_: Range = None,
) -> Response:
    """Read one file of the job's zip."""
    try:
        member = _archive(backend.folder(job.id) / job.output).member(path)
    except KeyError:
        raise NotFoundError("The archive has no such file.", "path") from None
    media_type = _TYPES.get(PurePosixPath(path).suffix, "application/octet-stream")
    headers = {"Content-Security-Policy": _SANDBOX, "ETag": f'"{job.id}"'}
    return _send(request, range_, member.open(), member.size, media_type, headers)


@functools.lru_cache(maxsize=8)
def _archive(folder: Folder) -> Archive:
    return open_archive(folder)


def _send(
    request: Request,
    range_: str | None,
    file: IO[bytes],
    size: int,
    media_type: str,
    headers: dict[str, str],
) -> Response:
    unchanged = request.headers.get("if-range", headers["ETag"]) == headers["ETag"]
    part = _part(range_, size) if range_ and unchanged else None
    sent = part or range(size)
    headers |= {"Accept-Ranges": "bytes", "Content-Length": str(len(sent))}
    if part:
        headers["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{size}"

    def chunks() -> Iterator[bytes]:
        file.seek(sent.start)
        for start in sent[::_CHUNK]:
            yield file.read(min(_CHUNK, sent.stop - start))

    body = () if request.method == "HEAD" else chunks()
    return StreamingResponse(body, 206 if part else 200, headers, media_type)


def _part(header: str, size: int) -> range | None:
    """The bytes that a Range names. None unless it is one valid range (RFC 9110, 14.2)."""
    match = re.fullmatch(r"(?i)bytes=\s*([0-9]{0,30})-([0-9]{0,30})\s*", header)
    first, last = match.groups() if match else ("", "")
    if not (first or last) or (first and last and int(last) < int(first)):
        return None
    if first:
        part = range(size)[int(first) : int(last) + 1 if last else None]
    else:
        part = range(max(size - int(last), 0), size)
    if not part:
        extent = {"Content-Range": f"bytes */{size}"}
        raise HTTPException(416, f"The Range is outside the file's {size} bytes.", extent)
    return part


def _token(backend: Backend, owner: str, job_id: str, expiry: str) -> str:
    keys = sorted(key for key, name in backend.config.api_keys.items() if name == owner)
    message = repr((owner, keys, job_id, expiry)).encode()
    return f"{expiry}.{hmac.new(_secret(backend.engine), message, 'sha256').hexdigest()}"


def _signer(backend: Backend, job_id: str, token: str) -> str:
    """The owner who signed a token for this job."""
    expiry = token.partition(".")[0]
    for owner in set(backend.config.api_keys.values()):
        if hmac.compare_digest(_token(backend, owner, job_id, expiry).encode(), token.encode()):
            if int(expiry) < time.time():
                raise context.unauthorized("This link has expired. Ask for a new one.")
            return owner
    raise context.unauthorized("This link is not valid.")


@functools.cache
def _secret(engine: sa.Engine) -> bytes:
    with reading(engine) as connection:
        return connection.execute(sa.select(installation.c.secret)).scalar_one().encode()
