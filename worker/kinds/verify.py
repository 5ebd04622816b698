"""Verify: do the images show the eye of this user?"""

from collarette.core.analysis import Detail, matcher, profiles
from collarette.core.analysis.elastic import Pattern
from collarette.core.settings import Json
from collarette.worker.kinds import probes
from collarette.worker.kinds.requests import Verify
from collarette.worker.task import Job, Kind, Task
from collarette.worker.users import enrolment, records


def check(job: Job[Verify]) -> int:
    if records.find(records.database_of(job), job.owner, job.request.user) is None:
        raise records.missing()
    return probes.check(job)


def shard(task: Task[Verify]) -> Json:
    job = task.job
    user = enrolment.current(records.database_of(job), job.owner, job.request.user)
    if user is None:
        raise records.missing()
    template = profiles.read_template(user.template)
    threshold = matcher.threshold(probes.rate_each(task))

    def answer(probe: Detail) -> Json:
        distance = matcher.distance(template, Pattern(probe.values))
        return {"match": distance <= threshold, "distance": distance}

    return {"images": probes.answer_each(task, answer)}


def finish(task: Task[Verify]) -> Json:
    rows = probes.rows_of(task)
    best = min((row for row in rows if row["status"] == "ok"), key=lambda row: row["distance"])
    summary = {
        "match": best["match"],
        "distance": best["distance"],
        "threshold": matcher.threshold(probes.rate_each(task)),
        "false_match_rate": task.job.request.false_match_rate,
    }
    probes.seal_with(task, summary)
    return {"user": task.job.request.user} | summary | {"images": rows}


KIND = Kind("verify", Verify, check, probes.plan, {probes.STAGE: shard}, finish)
