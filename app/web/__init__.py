"""The page at `/` and Swagger UI at `/docs`: static files, with nothing from another host."""

from fastapi import APIRouter, Request, Response
from fastapi.staticfiles import StaticFiles

router = APIRouter(include_in_schema=False)

_FILES = StaticFiles(packages=[(__name__, "static"), ("fastapi_offline", "static")])
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data: blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; style-src 'self'"
)
_PAGE_POLICY = f"{_POLICY}; require-trusted-types-for 'script'"  # no text can become markup


@router.get("/")
async def page(request: Request) -> Response:
    """The page. It needs no key, as it holds no data."""
    return await static(request, "index.html")


@router.get("/docs")
async def docs(request: Request) -> Response:
    """Swagger UI, which cannot run under Trusted Types."""
    return await _send(request, "docs.html", _POLICY)


@router.get("/static/{path:path}")
async def static(request: Request, path: str) -> Response:
    """A file of either."""
    return await _send(request, path, _PAGE_POLICY)


async def _send(request: Request, path: str, policy: str) -> Response:
    response = await _FILES.get_response(path, request.scope)
    response.headers.update({"Content-Security-Policy": policy, "Cache-Control": "no-cache"})
    return response
