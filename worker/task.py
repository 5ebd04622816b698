"""What a kind of job is, and what its functions are given.

A job is a plan, stages of shards, and a finish. The command line and the queue run the same
functions. Each call gets a folder of its own, so that it can be tried again or run twice without
harm, and sees only the output that earlier calls committed.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, TypeVar

from pydantic import BaseModel

from collarette.core.collection.members import Upload
from collarette.core.settings import Json
from collarette.worker.storage import Folder

if TYPE_CHECKING:
    from sqlalchemy import Engine

Request = TypeVar("Request", bound=BaseModel)

PLAN, FINISH = "plan", "finish"
DEFAULT_OWNER = "default"
"""Owns what is done without keys."""


@dataclass(frozen=True)
class Output:
    """What one call committed: the files that it wrote, and the small JSON that it returned."""

    folder: Folder
    data: Json


@dataclass(frozen=True)
class Finished:
    """A job that succeeded, as a later job or a download sees it. `output.data` is its result."""

    kind: str
    uploads: Sequence[Upload]
    output: Output


@dataclass(frozen=True)
class Job(Generic[Request]):
    """A request with its files. `used` holds the jobs that it names, by the request's field.

    `database` is the service's, for kinds that read or write users; the command line has none.
    """

    id: str
    request: Request
    uploads: Sequence[Upload] = ()
    used: Mapping[str, Finished] = field(default_factory=dict)
    owner: str = DEFAULT_OWNER
    database: "Engine | None" = None


@dataclass(frozen=True)
class Task(Generic[Request]):
    """One call of a plan, a shard or a finish.

    `items` is the shard's share of its stage. `outputs(stage)` yields what an earlier stage
    committed, in the order of its shards. `advance(n)` reports n more items done, and raises if
    the job was cancelled or the task has been given to another worker; `advance(0)` only checks.
    """

    job: Job[Request]
    items: range
    folder: Folder
    outputs: Callable[[str], Iterator[Output]]
    advance: Callable[[int], None]

    def plan(self) -> Output:
        """What the plan committed."""
        return next(self.outputs(PLAN))


@dataclass(frozen=True)
class Plan:
    """The shards of each stage, and small JSON for them.

    A shard should take about a second, so that a short job never waits long for a worker. A job's
    progress counts the items of all its shards.
    """

    shards: Mapping[str, Sequence[range]]
    data: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Kind(Generic[Request]):
    """A kind of job. Its `stages` run in order, and the shards of one stage in parallel.

    `check` runs before the job is accepted: it is quick, raises `InputError` for a request that
    cannot work, and returns about how many bytes the job will store. `finish` writes the archive
    and returns the result. `uses` maps each request field that names a job to the kinds allowed.

    When a job ends, its uploads are erased unless it `keeps_uploads`. A job that succeeded keeps
    the folders of its finish and of the `delivers` stages, which hold parts of its archive; the
    rest are erased. A `CollaretteError` fails the job at once, and any other error is retried.
    """

    name: str
    request: type[Request]
    check: Callable[[Job[Request]], int]
    plan: Callable[[Task[Request]], Plan]
    stages: Mapping[str, Callable[[Task[Request]], Json]]
    finish: Callable[[Task[Request]], Json]
    uses: Mapping[str, Sequence[str]] = field(default_factory=dict)
    delivers: Sequence[str] = ()
    keeps_uploads: bool = False


def split(count: int, size: int) -> list[range]:
    """`range(count)` in shards of `size` items."""
    return [range(start, min(start + size, count)) for start in range(0, count, size)]
