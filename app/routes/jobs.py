"""Listing, polling, cancelling and deleting jobs."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from collarette.app import views
from collarette.app.context import Owner, Services
from collarette.app.watching import Wait, Watch
from collarette.core.settings import Settings
from collarette.worker import jobs, kinds
from collarette.worker.tables import Status

router = APIRouter(prefix="/jobs", tags=["jobs"])

JobId = Annotated[str, Path(alias="id", description="The job's id.")]


class Listing(Settings):
    """Which jobs to list."""

    kind: Literal[kinds.NAMES] | None = None  # type: ignore[valid-type]
    status: Status | None = None
    limit: int = Field(50, ge=1, le=1000)
    """The most jobs in a page."""
    cursor: str | None = Field(None, pattern=rf"^[0-9]{{1,12}}\.[0-9]{{1,20}}-{jobs.ID}$")
    """The `next_cursor` of the page before."""


class Jobs(views.View):
    """A page of jobs, newest first."""

    items: list[views.Job]
    next_cursor: str | None
    """Pass it as `cursor` for the next page. It is null on the last."""


@router.get("")
def list_jobs(backend: Services, owner: Owner, listing: Annotated[Listing, Query()]) -> Jobs:
    """List your jobs, newest first."""
    time, _, job_id = (listing.cursor or "").partition("-")
    before = (float(time), job_id) if listing.cursor else None
    filters = listing.model_dump(include={"kind", "status"}, exclude_none=True)
    rows = jobs.page(backend.engine, owner, listing.limit + 1, before, **filters)
    last = rows[listing.limit - 1] if len(rows) > listing.limit else None
    return Jobs(
        items=[views.Job.of(row) for row in rows[: listing.limit]],
        next_cursor=f"{last.created_at!r}-{last.id}" if last else None,
    )


@router.get("/{id}")
async def get_job(job_id: JobId, owner: Owner, watcher: Watch, wait: Wait) -> views.Job:
    """Read a job, or with `Prefer: wait=N` wait for it to end."""
    return views.Job.of(await watcher.job(owner, job_id, wait))


@router.post("/{id}/cancel")
async def cancel_job(job_id: JobId, backend: Services, owner: Owner, watcher: Watch) -> views.Job:
    """Stop an open job and erase its files. The job stays listed, as `cancelled`."""
    await run_in_threadpool(jobs.cancel, backend, owner, job_id)
    return views.Job.of(await watcher.job(owner, job_id))


@router.delete("/{id}", status_code=204)
def delete_job(job_id: JobId, backend: Services, owner: Owner) -> None:
    """Erase a job with all its files. The answer is 409 while another job is using it."""
    jobs.delete(backend, owner, job_id)
