"""GET /health and GET /metrics."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

import prometheus_client
import sqlalchemy as sa
from fastapi import APIRouter, Query, Response
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector

from collarette.app import problems, views
from collarette.app.context import Owner, Services
from collarette.worker import database, presence
from collarette.worker.backend import Backend
from collarette.worker.database import Now, reading
from collarette.worker.tables import jobs, tasks

router = APIRouter(tags=["monitoring"])
log = logging.getLogger(__name__)


class Health(views.View):
    """Every part answers."""

    status: Literal["ok"] = "ok"
    workers: int
    """How many workers are alive."""


@router.get("/health", response_model=Health)
def health(
    backend: Services,
    of: Annotated[
        Literal["all", "api"],
        Query(description="`api` asks only for what accepting jobs and serving results needs."),
    ] = "all",
) -> Health | Response:
    """Tell whether jobs can run. The answer is 503, with the reason, if they cannot."""
    workers = presence.alive(backend.engine)
    checks: dict[str, Callable[[], object]] = {"The file store": backend.storage.probe}
    if of == "all":
        checks["The broker"] = backend.broker.declare
    faults = []
    for name, check in checks.items():
        try:
            check()
        except Exception as error:
            log.warning("%s is out of reach: %s", name.lower(), database.reason(error))
            faults.append(f"{name} is out of reach.")
    if of == "all" and not workers:
        faults.append("No worker is alive.")
    if of == "all" and not faults and backend.room() < 0:
        faults.append("The disk is full.")
    if faults:
        return problems.respond(503, " ".join(faults), workers=workers)
    return Health(workers=workers)


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics(backend: Services, _: Owner) -> Response:
    """Report to Prometheus. Any owner's key will do, and no owner is named."""
    sources = (_Queue(backend), prometheus_client.REGISTRY)
    text = b"".join(prometheus_client.generate_latest(source) for source in sources)
    return Response(text, media_type="text/plain; version=0.0.4")


@dataclass
class _Queue(Collector):
    backend: Backend

    def collect(self) -> Iterator[Gauge]:
        by_job = Gauge("collarette_jobs", "Jobs stored.", labels=["kind", "status"])
        by_task = Gauge("collarette_tasks", "Tasks of open jobs.", labels=["status"])
        groups = jobs.c["kind", "status"]
        oldest = sa.select(Now() - sa.func.min(jobs.c.created_at)).where(jobs.c.status == "queued")
        with reading(self.backend.engine) as connection:
            for *labels, count in connection.execute(
                sa.select(*groups, sa.func.count()).group_by(*groups)
            ):
                by_job.add_metric(labels, count)
            for status in ("waiting", "ready", "running"):
                counted = sa.select(sa.func.count()).where(tasks.c.status == status)
                by_task.add_metric([status], connection.execute(counted).scalar_one())
            waited = connection.scalar(oldest) or 0
        yield from (by_job, by_task)
        yield Gauge("collarette_queued_seconds", "Age of the oldest job not yet started.", waited)
        yield Gauge("collarette_workers", "Workers alive.", presence.alive(self.backend.engine))
        yield Gauge("collarette_room_bytes", "Disk space that jobs may use.", self.backend.room())
