"""A job as clients see it."""

import datetime

from pydantic import BaseModel, ConfigDict

from collarette.app import problems
from collarette.core.settings import Json
from collarette.worker.jobs import Row
from collarette.worker.tables import OPEN, Status


class View(BaseModel):
    """The base of answers. An attribute's docstring is its public description."""

    model_config = ConfigDict(use_attribute_docstrings=True)


class Progress(View):
    done: int
    """Items finished, which for most kinds are images."""
    total: int
    """Items in all. It is 0 until the job has been planned."""


class Job(View):
    """A request to do work, and how far it has come."""

    id: str
    kind: str
    status: Status
    progress: Progress
    created_at: datetime.datetime
    started_at: datetime.datetime | None
    finished_at: datetime.datetime | None
    elapsed_seconds: float | None
    """Since it started, by the server's clock. About `elapsed * (total - done) / done` is left."""
    request: Json
    """The request with every default filled in, a drawn seed included."""
    result: Json | None
    """What a job that succeeded found or made."""
    error: problems.Problem | None
    """Why the job failed."""
    links: dict[str, str]
    """Paths: `self`; `cancel` while open; `download`, `files` and `sign` after success."""

    @classmethod
    def of(cls, row: Row) -> "Job":
        path = f"/jobs/{row.id}"
        links = {"self": path}
        if row.status in OPEN:
            links["cancel"] = f"{path}/cancel"
        if row.status == "succeeded":
            links |= {name: f"{path}/{name}" for name in ("download", "files", "sign")}
        return cls.model_validate(
            row._asdict()
            | {
                "progress": {"done": row.done, "total": row.total},
                "elapsed_seconds": row.elapsed and round(row.elapsed, 3),
                "error": row.error and problems.details(**row.error),
                "links": links,
            }
        )
