"""Round every request: the guard of a service without keys, the log and the metrics."""

import ipaddress
import logging
import re
import time
from dataclasses import dataclass

from prometheus_client import Histogram
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from collarette.app import problems
from collarette.worker import jobs

_SAFE_HEADERS = {
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"no-referrer",  # a signed link is a secret
    b"cache-control": b"no-store",  # so is an iris
}
_SECONDS = Histogram(
    "collarette_request_seconds",
    "Time to answer, which includes `Prefer: wait`.",
    ["route", "status"],
    buckets=(0.01, 0.05, 0.25, 1, 5, 30),
)

log = logging.getLogger(__name__)


def is_loopback(host: str) -> bool:
    """Whether a name or address can only mean this machine."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass
class LocalOnly:
    """Keeps the web pages that the operator visits away from a service that has no keys.

    A foreign Host is DNS rebinding, and a foreign Origin a cross-site request.
    """

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app
        if header := scope["type"] == "http" and _foreign(Headers(scope=scope)):
            detail = f"This {header} is refused, as the service has no COLLARETTE_API_KEYS."
            answer = problems.respond(403, detail, header)
        await answer(scope, receive, send)


def _foreign(headers: Headers) -> str | None:
    host = headers.get("host", "localhost")
    if not is_loopback(re.sub(r":[0-9]+$", "", host)):
        return "Host"
    if headers.get("origin", f"http://{host}").lower() != f"http://{host}".lower():
        return "Origin"
    embedded = headers.get("sec-fetch-dest", "document") != "document"  # an <img> sends no Origin
    if embedded and headers.get("sec-fetch-site") in ("cross-site", "same-site"):
        return "Sec-Fetch-Site"
    return None


@dataclass
class Recorded:
    """Logs and times each request by its route, as paths and queries hold names and tokens."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start, status = time.monotonic(), 500

        async def send_safely(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                own = dict(message["headers"])
                extra = (pair for pair in _SAFE_HEADERS.items() if pair[0] not in own)
                message["headers"] = [*message["headers"], *extra]
            await send(message)

        try:
            await self.app(scope, receive, send_safely)
        finally:
            if scope["type"] == "http":
                _record(scope, status, time.monotonic() - start)


def _record(scope: Scope, status: int, seconds: float) -> None:
    route = getattr(scope.get("route"), "path", "other")
    _SECONDS.labels(route, status).observe(seconds)
    routine = scope["method"] == "GET" and route in ("/jobs/{id}", "/health", "/metrics")
    level = logging.DEBUG if routine and status == 200 else logging.INFO
    if log.isEnabledFor(level):
        fields = {"status": status, "ms": round(1000 * seconds)} | scope.get("state", {})
        if re.fullmatch(jobs.ID, job_id := scope.get("path_params", {}).get("id", "")):
            fields["job"] = job_id
        log.log(level, "%s %s", scope["method"], route, extra=fields)
