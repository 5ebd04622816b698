"""Every error as RFC 9457 problem details."""

import http
import json
import logging
from collections.abc import Mapping
from typing import Any

import obstore.exceptions
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from collarette.core.errors import CollaretteError, LimitError
from collarette.core.settings import Json, Settings, explain
from collarette.worker import database
from collarette.worker.errors import BusyError, ConflictError, NotFoundError, means_full_disk

MEDIA_TYPE = "application/problem+json"
_RETRY_SOON = {"Retry-After": "5"}
_MOST_FAULTS, _LONGEST = 20, 500
_STATUSES = {NotFoundError: 404, ConflictError: 409, LimitError: 413, BusyError: 429}

log = logging.getLogger(__name__)


class Fault(BaseModel):
    """One thing that is wrong with a request."""

    field: str | None
    detail: str


class Problem(BaseModel):
    """RFC 9457 problem details."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    """The cause, in words fit to show to a user."""
    field: str | None = None
    """The request field, header or file at fault."""
    errors: list[Fault] = []
    """Every fault, when the request's fields are invalid."""


def details(status: int, detail: str, field: str | None = None, **more: Any) -> Json:
    """The body of a problem."""
    title = http.HTTPStatus(status).phrase
    body = {"type": "about:blank", "title": title, "status": status, "detail": detail}
    return body | {"field": field} | more


def respond(
    status: int,
    detail: str,
    field: str | None = None,
    headers: Mapping[str, str] | None = None,
    **more: Any,
) -> Response:
    """A problem as an answer."""
    return Response(json.dumps(details(status, detail, field, **more)), status, headers, MEDIA_TYPE)


def invalid(error: ValidationError, model: type[BaseModel]) -> RequestValidationError:
    """The refusal of a body that is not a valid `model`."""
    faults = error.errors(include_input=False)[:_MOST_FAULTS]
    return RequestValidationError(
        [{"loc": ("body", *fault["loc"]), "explained": explain(model, fault)} for fault in faults]
    )


def install(app: FastAPI) -> None:
    """Answer every exception with a problem."""
    expected = (CollaretteError, HTTPException, RequestValidationError, ClientDisconnect)
    for kind in (*expected, *database.UNAVAILABLE, OSError, obstore.exceptions.BaseError):
        app.add_exception_handler(kind, _handle)
    app.add_exception_handler(Exception, _handle_bug)


async def _handle(request: Request, error: Exception) -> Response:
    if isinstance(error, CollaretteError):
        status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 422)
        return respond(status, str(error), error.field, _RETRY_SOON if status == 429 else None)
    if isinstance(error, HTTPException):
        detail = "There is no such path. See /docs." if error.status_code == 404 else error.detail
        return respond(error.status_code, detail, headers=error.headers)
    if isinstance(error, RequestValidationError):
        faults = [_fault(each) for each in error.errors()[:_MOST_FAULTS]]
        detail = "; ".join(fault["detail"] for fault in faults)
        return respond(422, detail, faults[0]["field"], errors=faults)
    if isinstance(error, ClientDisconnect):
        return respond(400, "The request was cut off.")
    if isinstance(error, database.UNAVAILABLE):
        log.warning("the database is out of reach: %s", database.reason(error))
        return respond(503, "The database is out of reach. Try again.", headers=_RETRY_SOON)
    log.error("the store failed", exc_info=error)
    if means_full_disk(error):
        return respond(413, "The server's disk has no room for this upload.", "files")
    return respond(503, "The file store is out of reach. Try again.", headers=_RETRY_SOON)


async def _handle_bug(request: Request, error: Exception) -> Response:
    return respond(500, "An error in the service. Its log says more.")


def _fault(error: Mapping[str, Any]) -> Json:
    place = error["loc"][1:]  # after `body`, `query` or `header`
    detail = error.get("explained") or explain(Settings, {**error, "loc": place})
    return {"field": ".".join(map(str, place))[:_LONGEST] or None, "detail": detail[:_LONGEST]}
