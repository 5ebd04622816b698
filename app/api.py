"""The FastAPI application."""

import importlib.metadata

from fastapi import FastAPI

from collarette.app import middleware, problems, routes
from collarette.app.submitting import REFERENCE
from collarette.app.watching import Watcher
from collarette.core.settings import Json
from collarette.worker.backend import Backend

_DESCRIPTION = """\
Localize and analyze irises, and synthesize and validate databases of them.

A POST that starts work answers 202 with a job. Poll the job, or send `Prefer: wait=N`, and then
download its zip. Every error is RFC 9457 problem details.
"""


class _Api(FastAPI):
    def openapi(self) -> Json:
        if self.openapi_schema is None:
            _complete(super().openapi())
        return super().openapi()


def create(backend: Backend) -> FastAPI:
    """The application, on a database that is up to date."""
    app = _Api(
        title="Collarette",
        version=importlib.metadata.version("collarette"),
        description=_DESCRIPTION,
        docs_url=None,  # FastAPI's pages load their scripts from a CDN
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.backend = backend
    app.state.watcher = Watcher(backend.engine)
    problems.install(app)
    if not backend.config.api_keys:
        app.add_middleware(middleware.LocalOnly)
    app.add_middleware(middleware.Recorded)
    for router in routes.ROUTERS:
        app.include_router(router)
    return app


def _complete(document: Json) -> None:
    """Describe errors as problem details, and add the models of bodies that routes read alone."""
    schemas = document["components"]["schemas"]
    for unused in ("HTTPValidationError", "ValidationError"):
        schemas.pop(unused, None)
    problem = {problems.MEDIA_TYPE: {"schema": {"$ref": REFERENCE.format(model="Problem")}}}
    for path in document["paths"].values():
        for operation in path.values():
            operation["responses"].pop("422", None)
            operation["responses"] |= {
                "4XX": {"description": "The request is refused", "content": problem},
                "503": {"description": "A part of the service is out of reach", "content": problem},
            }
            for body in operation.get("requestBody", {}).get("content", {}).values():
                schemas |= body["schema"].pop("$defs", {})
