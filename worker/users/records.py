"""Reading users, and the lock under which an owner's users change."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from collarette.worker.database import reading, upsert
from collarette.worker.errors import NotFoundError
from collarette.worker.jobs import Row
from collarette.worker.task import Job
from collarette.worker.users.tables import galleries, mentions, users


def missing() -> NotFoundError:
    """The one answer for a user who never was, was deleted, or is someone else's."""
    return NotFoundError("There is no such user.", "user")


def database_of(job: Job[Any]) -> sa.Engine:
    """The database that holds the job's users."""
    if job.database is None:
        raise NotFoundError("Users are kept by the service: start `collarette serve`.", "user")
    return job.database


def find(engine: sa.Engine, owner: str, name: str) -> Row | None:
    """A user's row as it is stored, whatever its version."""
    with reading(engine) as connection:
        return connection.execute(sa.select(users).filter_by(owner=owner, name=name)).first()


def page(engine: sa.Engine, owner: str, limit: int, after: int) -> tuple[Sequence[Row], int]:
    """An owner's users with ids above `after`, oldest first, and how many there are in all."""
    ids = sa.select(users.c.id).filter_by(owner=owner)
    listed = sa.select(*users.c["id", "name", "images", "created_at", "updated_at"]).where(
        users.c.id.in_(ids.where(users.c.id > after).order_by(users.c.id).limit(limit))
    )
    with reading(engine) as connection:
        total = connection.execute(sa.select(sa.func.count()).select_from(ids.subquery()))
        return connection.execute(listed.order_by(users.c.id)).all(), total.scalar_one()


def next_revision(connection: sa.Connection, owner: str, erasures: int = 0) -> int:
    """Lock the owner's users until the transaction ends, and number the change."""
    first = upsert(connection, galleries).values(owner=owner, revision=1, erasures=erasures)
    later = {"revision": galleries.c.revision + 1, "erasures": galleries.c.erasures + erasures}
    change = first.on_conflict_do_update(index_elements=["owner"], set_=later)
    return connection.execute(change.returning(galleries.c.revision)).scalar_one()


def mention(connection: sa.Connection, job_id: str, place: int, user_id: int) -> None:
    """Record that a job's result may name a user. It fails if the job has been deleted."""
    row = upsert(connection, mentions).values(job_id=job_id, place=place, user_id=user_id)
    connection.execute(row.on_conflict_do_nothing())


def deleted_places(connection: sa.Connection, job_id: str) -> set[int]:
    """The places of the users who were deleted after the job mentioned them."""
    return set(
        connection.scalars(sa.select(mentions.c.place).filter_by(job_id=job_id, user_id=None))
    )
