"""What a route can ask for: the backend, and the owner who is calling."""

import hmac
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from collarette.worker.backend import Backend
from collarette.worker.task import DEFAULT_OWNER

Bearer = Annotated[
    HTTPAuthorizationCredentials | None,
    Depends(
        HTTPBearer(
            scheme_name="key", description="An API key, if the service has any.", auto_error=False
        )
    ),
]


def unauthorized(detail: str) -> HTTPException:
    """The refusal of a caller who is not known."""
    return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


# These are coroutines because FastAPI would run a plain function in a thread.
async def _backend(request: Request) -> Backend:
    return request.app.state.backend


async def authenticate(request: Request, bearer: Bearer) -> str:
    """The owner of the request's key. A service without keys has one owner."""
    keys = request.app.state.backend.config.api_keys
    if not keys:
        return DEFAULT_OWNER
    if bearer is None:
        raise unauthorized("Send an API key as `Authorization: Bearer <key>`.")
    given = bearer.credentials.encode()
    for key, owner in keys.items():
        if hmac.compare_digest(key.encode(), given):
            request.state.owner = owner
            return owner
    raise unauthorized("This API key is not known.")


Services = Annotated[Backend, Depends(_backend)]
Owner = Annotated[str, Depends(authenticate)]
