"""Identify: whose eye do the images show?"""

from collections.abc import Collection

import sqlalchemy as sa

from collarette.core.analysis import Detail, matcher
from collarette.core.settings import Json
from collarette.worker.kinds import probes
from collarette.worker.kinds.requests import Identify
from collarette.worker.task import Kind, Task
from collarette.worker.users import gallery, records
from collarette.worker.users.tables import users


def shard(task: Task[Identify]) -> Json:
    engine = records.database_of(task.job)
    with gallery.opened(engine, task.job.owner, lambda: task.advance(0)) as everyone:
        count = len(everyone.index)
        threshold = matcher.threshold(probes.rate_each(task) / max(count, 1))

        def answer(probe: Detail) -> Json:
            found = everyone.search(probe, threshold)
            return {"full_scan": found.full_scan, "matches": found.matches}

        return {"images": probes.answer_each(task, answer), "users": count, "threshold": threshold}


def finish(task: Task[Identify]) -> Json:
    rows = probes.rows_of(task)
    matches = sorted((pair for row in rows for pair in row.get("matches", ())), key=lambda p: p[1])
    names = _mention(task, {user for user, _ in matches})

    def candidates(pairs: list[tuple[int, float]]) -> list[Json]:
        best: dict[int, Json] = {}
        for user, distance in pairs:
            if user in names:
                best.setdefault(user, {"user": names[user], "distance": distance})
        return list(best.values())

    for row in rows:
        row["candidates"] = candidates(row.pop("matches", []))
    searched = next(task.outputs(probes.STAGE)).data
    summary = {
        "users": searched["users"],
        "threshold": searched["threshold"],
        "false_match_rate": task.job.request.false_match_rate,
    }
    probes.seal_with(task, summary | {"candidates": len(names)})
    return {"candidates": candidates(matches)} | summary | {"images": rows}


def _mention(task: Task[Identify], ids: Collection[int]) -> dict[int, str]:
    """The names of those who still exist, whose deletion will take them out of this result."""
    if not ids:
        return {}
    query = sa.select(*users.c["id", "name"]).where(users.c.id.in_(ids))
    with records.database_of(task.job).begin() as connection:
        found = connection.execute(query.with_for_update(read=True, key_share=True)).all()
        for user in found:
            records.mention(connection, task.job.id, user.id, user.id)
    return {user.id: user.name for user in found}


KIND = Kind("identify", Identify, probes.check, probes.plan, {probes.STAGE: shard}, finish)
