"""Analyze: uploaded images in; interaction structures out, and on request enrolled users.

`enrolling` is imported where it is used: it loads the database's and the queue's libraries, which
take a second and which the command line never needs.
"""

from collarette.core.collection import check_usable, survey
from collarette.core.settings import Json
from collarette.worker.archives import seal
from collarette.worker.collections import store_items
from collarette.worker.kinds.analyze import describing
from collarette.worker.kinds.requests import Analyze
from collarette.worker.task import Job, Kind, Plan, Task

_ENROL = "enrol"


def check(job: Job[Analyze]) -> int:
    items = check_usable(job.uploads).items
    size = describing.size(job.request, len(items)) if _describes(job.request) else 0
    if _enrols(job.request):
        from collarette.worker.kinds.analyze import enrolling

        size += enrolling.check(job, items)
    return size


def plan(task: Task[Analyze]) -> Plan:
    request, found = task.job.request, survey(task.job.uploads)
    shards, summary = {}, found.summary()
    if _enrols(request):
        from collarette.worker.kinds.analyze import enrolling

        shards[_ENROL] = enrolling.plan(task, found.items)
    if _describes(request):
        store_items(task.folder, describing.ITEMS, found.items)
        shards[describing.STAGE] = describing.shards(request, len(found.items))
    else:
        del summary["skipped_files"]  # their paths hold users' names
    return Plan(shards, summary)


def enrol(task: Task[Analyze]) -> Json:
    from collarette.worker.kinds.analyze import enrolling

    return enrolling.shard(task)


def finish(task: Task[Analyze]) -> Json:
    request, result, readme = task.job.request, task.plan().data, describing.README
    with seal(task, describing.STAGE) as zip_:
        if _enrols(request):
            from collarette.worker.kinds.analyze import enrolling

            result = result | enrolling.finish(task, _ENROL, zip_)
            readme = readme if _describes(request) else enrolling.README
        if _describes(request):
            result = result | describing.finish(task, zip_)
        zip_.add("README.txt", readme)
    return result


def _enrols(request: Analyze) -> bool:
    return request.enroll or request.user is not None


def _describes(request: Analyze) -> bool:
    """An archive of many users' structures could not be erased for one of them."""
    return request.user is not None or not request.enroll


KIND = Kind(
    "analyze",
    Analyze,
    check,
    plan,
    {_ENROL: enrol, describing.STAGE: describing.shard},
    finish,
    delivers=(describing.STAGE,),
)
