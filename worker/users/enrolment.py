"""Adding images to users, and deriving users again from their strips.

The work is done outside any transaction. It is committed only if the user has not changed since
they were read, and is otherwise done again, so enrolments at the same moment lose nothing.
"""

from collections.abc import Sequence

import sqlalchemy as sa

from collarette.core import images
from collarette.core.analysis import matcher, profiles
from collarette.core.analysis.details import Detail, detail_of
from collarette.core.errors import InputError
from collarette.core.eye import Strip
from collarette.worker.database import Now, reading
from collarette.worker.jobs import Row
from collarette.worker.users import records
from collarette.worker.users.tables import strips, users

MOST_IMAGES = 256
"""Images of one user. The matcher gains little after ten, and each is read at every enrolment."""

ENROLLED, KNOWN = "enrolled", "already enrolled"
_DIFFERENT = "the image shows a different eye than the user's"
_FULL = f"a user holds at most {MOST_IMAGES} images"
_DELETED = "the user was deleted while the job ran"


def enrol(
    engine: sa.Engine,
    owner: str,
    name: str,
    offered: Sequence[Strip],
    mention: tuple[str, int] | None = None,
) -> list[str]:
    """Add strips to a user, who is made if need be. Doing it twice is as good as once.

    Returns ENROLLED, KNOWN or the reason for refusal of each strip. `mention` is the job that
    asks, and the user's place in it.
    """
    while True:
        user = records.find(engine, owner, name)
        held = _strips_of(engine, user)
        statuses, added = _sort_out(held, offered)
        if not (user or added):
            return statuses
        derived = _derive([*map(detail_of, held), *added.values()]) if added else {}
        files = [(images.encode(offered[n].pixels), images.encode(offered[n].mask)) for n in added]
        with engine.begin() as connection:
            revision = records.next_revision(connection, owner)
            if mention and mention[1] in records.deleted_places(connection, mention[0]):
                return [_DELETED] * len(offered)
            named = sa.select(users.c.revision).filter_by(owner=owner, name=name)
            if connection.scalar(named) != (user and user.revision):
                continue
            if added:
                row = derived | {"revision": revision, "images": len(held) + len(added)}
                user_id = _store(connection, owner, name, user, row)
                rows = [(user_id, len(held) + n, *pair) for n, pair in enumerate(files)]
                connection.execute(strips.insert().values(rows))
            if mention:
                records.mention(connection, *mention, user.id if user else user_id)
        return statuses


def current(engine: sa.Engine, owner: str, name: str) -> Row | None:
    """A user's row, derived again first if another release derived it."""
    while (user := records.find(engine, owner, name)) and user.version != profiles.VERSION:
        if held := _strips_of(engine, user):
            derived = _derive([detail_of(strip) for strip in held])
            with engine.begin() as connection:
                revision = records.next_revision(connection, owner)
                unchanged = users.update().filter_by(id=user.id, revision=user.revision)
                connection.execute(unchanged.values(revision=revision, **derived))
    return user


def _sort_out(
    held: Sequence[Strip], offered: Sequence[Strip]
) -> tuple[list[str], dict[int, Detail]]:
    """Each offered strip's status, and the details of those that join, by number."""
    statuses = [KNOWN] * len(offered)
    firsts: dict[bytes, int | None] = {strip.pixels.tobytes(): None for strip in held}
    new: dict[int, Detail] = {}
    for number, strip in enumerate(offered):
        if firsts.setdefault(strip.pixels.tobytes(), number) == number:
            try:
                new[number], statuses[number] = detail_of(strip), _DIFFERENT
            except InputError as error:
                statuses[number] = str(error)
    same = matcher.same_eye([detail_of(strip) for strip in held], list(new.values()))
    joining, room = [list(new)[place] for place in same], MOST_IMAGES - len(held)
    for place, number in enumerate(joining):
        statuses[number] = ENROLLED if place < room else _FULL
    for number, strip in enumerate(offered):  # a copy of a refused image is refused too
        if (first := firsts[strip.pixels.tobytes()]) is not None and statuses[first] != ENROLLED:
            statuses[number] = statuses[first]
    return statuses, {number: new[number] for number in joining[:room]}


def _strips_of(engine: sa.Engine, user: Row | None) -> list[Strip]:
    if user is None:
        return []
    query = sa.select(*strips.c["pixels", "mask"]).filter_by(user_id=user.id).order_by("position")
    with reading(engine) as connection:
        return [Strip(*map(images.decode_own, row)) for row in connection.execute(query).all()]


def _derive(details: Sequence[Detail]) -> dict[str, object]:
    return vars(profiles.profile_of(details)) | {"version": profiles.VERSION}


def _store(
    connection: sa.Connection, owner: str, name: str, user: Row | None, row: dict[str, object]
) -> int:
    change: sa.Update | sa.Insert
    if user:
        change = users.update().filter_by(id=user.id)
    else:
        change = users.insert().values(owner=owner, name=name, created_at=Now())
    return connection.execute(
        change.values(updated_at=Now()).returning(users.c.id), row
    ).scalar_one()
