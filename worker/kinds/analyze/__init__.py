"""Analyze: uploaded images in; interaction structures out, and on request enrolled users."""

from collarette.core.collection import check_usable, survey
from collarette.core.settings import Json
from collarette.worker.archives import seal
from collarette.worker.collections import store_items
from collarette.worker.kinds.analyze import describing, enrolling
from collarette.worker.kinds.requests import Analyze
from collarette.worker.task import Job, Kind, Plan, Task


def check(job: Job[Analyze]) -> int:
    items = check_usable(job.uploads).items
    size = enrolling.check(job, items) if _enrols(job.request) else 0
    return size + (describing.size(job.request, len(items)) if _describes(job.request) else 0)


def plan(task: Task[Analyze]) -> Plan:
    request, found = task.job.request, survey(task.job.uploads)
    shards, summary = {}, found.summary()
    if _enrols(request):
        shards[enrolling.STAGE] = enrolling.plan(task, found.items)
    if _describes(request):
        store_items(task.folder, describing.ITEMS, found.items)
        shards[describing.STAGE] = describing.shards(request, len(found.items))
    else:
        del summary["skipped_files"]  # their paths hold users' names
    return Plan(shards, summary)


def finish(task: Task[Analyze]) -> Json:
    request, result = task.job.request, task.plan().data
    with seal(task, describing.STAGE) as zip_:
        if _enrols(request):
            result = result | enrolling.finish(task, zip_)
        if _describes(request):
            result = result | describing.finish(task, zip_)
        zip_.add("README.txt", describing.README if _describes(request) else enrolling.README)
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
    {enrolling.STAGE: enrolling.shard, describing.STAGE: describing.shard},
    finish,
    delivers=(describing.STAGE,),
)
