"""Listing, reading and deleting users."""

import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Path, Query, Response
from pydantic import Field

from collarette.app.context import Owner, Services
from collarette.app.views import View
from collarette.core.settings import Json, Settings
from collarette.worker.jobs import Row
from collarette.worker.users import erasure, names, records

router = APIRouter(prefix="/users", tags=["users"])


async def _name(user: Annotated[str, Path(description="The user's name, percent-encoded.")]) -> str:
    try:
        return names.canonical(user)
    except ValueError:
        raise records.missing() from None


Name = Annotated[str, Depends(_name)]


class Listing(Settings):
    """Which users to list."""

    limit: int = Field(100, ge=1, le=1000)
    """The most users in a page."""
    cursor: str | None = Field(None, pattern=r"^[0-9]{1,9}$")
    """The `next_cursor` of the page before."""


class User(View):
    """An enrolled eye."""

    user: str
    images: int
    """How many images it was enrolled from."""
    created_at: datetime.datetime
    updated_at: datetime.datetime


class Users(View):
    """A page of users, oldest first."""

    items: list[User]
    total: int
    next_cursor: str | None
    """Pass it as `cursor` for the next page. It is null on the last."""


class Clique(View):
    """A family of pairs of cells, on a grid of 32 rows by 256 columns round the iris."""

    zone: int
    """The ring in which the pairs lie, from 0 at the pupil to 7."""
    offset: tuple[int, int]
    """Rows down and columns across from one cell to the other."""
    strength: float
    """Above 0, the cells are more alike than in the population. All families have an sd of 1."""
    potentials: tuple[float, float, float]
    """Gibbs potentials for two grey levels: of the differences -1, 0 and 1."""


class Structure(User):
    """A user with their interaction structure."""

    version: int
    """Of the method that derived the structure from the user's strips."""
    cliques: list[Clique]
    """The strongest first."""


@router.get("")
def list_users(backend: Services, owner: Owner, listing: Annotated[Listing, Query()]) -> Users:
    """List your users, oldest first."""
    rows, total = records.page(backend.engine, owner, listing.limit + 1, int(listing.cursor or 0))
    return Users(
        items=[User(**_fields(row)) for row in rows[: listing.limit]],
        total=total,
        next_cursor=str(rows[-2].id) if len(rows) > listing.limit else None,
    )


@router.get(
    "/{user:path}", response_model=Structure, responses={200: {"content": {"image/png": {}}}}
)
def get_user(
    backend: Services, owner: Owner, name: Name, format: Literal["json", "png"] = "json"
) -> Structure | Response:
    """Read a user's interaction structure, as data or as a picture."""
    # The science loads slowly, and the API starts without it.
    from collarette.core import analysis, images
    from collarette.core.analysis.profiles import read_cliques
    from collarette.worker.users.enrolment import current

    if (row := current(backend.engine, owner, name)) is None:
        raise records.missing()
    cliques = read_cliques(row.cliques)
    if format == "png":
        return Response(images.encode(analysis.user_cliques(cliques)), media_type="image/png")
    structure = {"version": row.version, "cliques": cliques.listed()}
    return Structure.model_validate(_fields(row) | structure)


@router.delete("/{user:path}", status_code=204)
def delete_user(backend: Services, owner: Owner, name: Name) -> None:
    """Erase a user, the jobs that name them as `user`, and their entries in other jobs' results."""
    erasure.delete(backend, owner, name)


def _fields(row: Row) -> Json:
    times = {
        name: datetime.datetime.fromtimestamp(getattr(row, name), datetime.UTC)
        for name in ("created_at", "updated_at")
    }
    return {"user": row.name, "images": row.images} | times
