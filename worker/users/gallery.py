"""A worker's index of an owner's users, kept in step with the database.

Each search first fetches whatever changed. Between searches a thread looks for deletions, so that
an idle worker does not hold on to a deleted user's sketch.
"""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa

from collarette.core.analysis import profiles
from collarette.core.analysis.details import Detail
from collarette.core.analysis.elastic import Pattern
from collarette.core.analysis.index import Index, Search
from collarette.worker.database import UNAVAILABLE, reading
from collarette.worker.users import enrolment
from collarette.worker.users.tables import galleries, users

_BATCH = 2000  # users fetched at a time: round trips against memory
_WATCH_SECONDS = 1.0
_IDLE_SECONDS = 3600.0  # after which an index gives its memory back


@dataclass
class Gallery:
    """One owner's users. Get it from `opened`."""

    engine: sa.Engine
    owner: str
    index: Index = field(default_factory=Index)
    revision: int = 0
    erasures: int = 0
    used: float = 0.0

    def search(self, probe: Detail, threshold: float) -> Search:
        """The users who match a probe, by id."""
        return self.index.search(probe, threshold, self._templates)

    def catch_up(self, still_wanted: Callable[[], None]) -> None:
        """Take in every change. A user of another version is derived again, and so comes last."""
        while True:
            still_wanted()
            changed = (
                sa.select(*users.c["id", "name", "revision", "version", "sketch"])
                .where(users.c.owner == self.owner, users.c.revision > self.revision)
                .order_by(users.c.revision)
            )
            with reading(self.engine) as connection:
                rows = connection.execute(changed.limit(_BATCH)).all()
            if not rows:
                break
            for user_id, name, revision, version, sketch in rows:
                if version == profiles.VERSION:
                    self.index.put(user_id, sketch)
                else:
                    still_wanted()
                    enrolment.current(self.engine, self.owner, name)
                self.revision = revision
        self.forget_deleted()

    def forget_deleted(self) -> None:
        """Overwrite the sketches of users who no longer exist."""
        with reading(self.engine) as connection:
            erasures = connection.scalar(
                sa.select(galleries.c.erasures).filter_by(owner=self.owner)
            )
            if erasures and erasures != self.erasures:
                left = connection.scalars(sa.select(users.c.id).filter_by(owner=self.owner))
                self.index.keep_only(left.all())
                self.erasures = erasures

    def _templates(self, ids: Sequence[int]) -> Iterator[tuple[int, Pattern]]:
        query = sa.select(*users.c["id", "template"]).filter_by(version=profiles.VERSION)
        with reading(self.engine) as connection:
            rows = connection.execute(query.where(users.c.id.in_(ids))).all()
        return ((row.id, profiles.read_template(row.template)) for row in rows)


_galleries: dict[tuple[sa.Engine, str], Gallery] = {}
_lock = threading.Lock()


@contextlib.contextmanager
def opened(
    engine: sa.Engine, owner: str, still_wanted: Callable[[], None] = lambda: None
) -> Iterator[Gallery]:
    """The owner's users as they are now. `still_wanted` may raise to stop a long load."""
    with _lock:
        if (engine, owner) not in _galleries:
            _galleries[engine, owner] = Gallery(engine, owner)
            threading.Thread(target=_watch, args=(engine, owner), daemon=True).start()
        gallery = _galleries[engine, owner]
        gallery.used = time.monotonic()
        gallery.catch_up(still_wanted)
        yield gallery


def _watch(engine: sa.Engine, owner: str) -> None:
    while True:
        time.sleep(_WATCH_SECONDS)
        with _lock, contextlib.suppress(*UNAVAILABLE):
            gallery = _galleries[engine, owner]
            if time.monotonic() - gallery.used > _IDLE_SECONDS:
                _galleries.pop((engine, owner)).index.keep_only([])
                return
            gallery.forget_deleted()
