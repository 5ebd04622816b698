"""Reading jobs for many clients at once. Waiting costs them no thread and no connection."""

import asyncio
import contextlib
import re
import time
from dataclasses import dataclass, field
from typing import Annotated

import sqlalchemy as sa
from fastapi import Depends, Header, Request

from collarette.worker import jobs
from collarette.worker.tables import OPEN

LONGEST_WAIT = 3600
_PAUSES = (0.004, 0.1)
"""Seconds between looks at an awaited job, when new and when old: promptness against queries."""
_BATCH = 10_000  # ids in a query; the databases allow 32,000


@dataclass(eq=False)
class _Reader:
    job_id: str
    owner: str
    until: float
    answer: asyncio.Future[jobs.Row] = field(default_factory=asyncio.Future)


class Watcher:
    """One query at a time answers everyone who asked before it began."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._readers: list[_Reader] = []
        self._asked = asyncio.Event()
        self._loop: asyncio.Task[None] | None = None
        self._closing = False

    async def job(self, owner: str, job_id: str, wait: float = 0) -> jobs.Row:
        """An owner's job, as soon as it has ended or `wait` seconds have passed."""
        reader = _Reader(job_id, owner, time.monotonic() + wait)
        self._readers.append(reader)
        self._asked.set()
        if self._loop is None or self._loop.done():
            self._loop = asyncio.create_task(self._serve())
        return await reader.answer

    def stop_waiting(self) -> None:
        """Answer everyone at the next look, so that the server can shut down."""
        self._closing = True

    async def _serve(self) -> None:
        began: dict[str, float] = {}
        while self._readers:
            self._asked.clear()
            readers, self._readers = self._readers[:_BATCH], self._readers[_BATCH:]
            try:
                rows = await asyncio.to_thread(jobs.read, self._engine, {r.job_id for r in readers})
            except Exception as error:
                for reader in readers:
                    if not reader.answer.done():
                        reader.answer.set_exception(error)
                continue
            now = time.monotonic()
            waiting = [r for r in readers if not self._answer(r, rows.get(r.job_id), now)]
            self._readers += waiting
            began = {
                r.job_id: began.get(r.job_id, now - (rows[r.job_id].elapsed or 0)) for r in waiting
            }
            if waiting:
                age = now - max(began.values())
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(min(max(age / 20, _PAUSES[0]), _PAUSES[1])):
                        await self._asked.wait()

    def _answer(self, reader: _Reader, row: jobs.Row | None, now: float) -> bool:
        if reader.answer.done():
            return True
        if row is None or row.owner != reader.owner:
            reader.answer.set_exception(jobs.missing())
        elif row.status not in OPEN or now >= reader.until or self._closing:
            reader.answer.set_result(row)
        return reader.answer.done()


async def _watcher(request: Request) -> Watcher:
    return request.app.state.watcher


async def _wait(
    prefer: Annotated[
        str | None,
        Header(
            alias="Prefer",
            description=f"`wait=N` holds the answer until the job ends, or for N seconds "
            f"(at most {LONGEST_WAIT}).",
            examples=["wait=0"],
        ),
    ] = None,
) -> float:
    match = re.search(r'(?i)(?:^|[,;])\s*wait\s*=\s*"?([0-9]+(?:\.[0-9]+)?)', prefer or "")
    return min(float(match[1]), LONGEST_WAIT) if match else 0


Watch = Annotated[Watcher, Depends(_watcher)]
Wait = Annotated[float, Depends(_wait)]
