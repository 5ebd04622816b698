"""Runs a job without a server: the same plan, shards and finish, on this machine's cores."""

import contextlib
import multiprocessing
import os
import shutil
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from collarette.core.threads import use_one_thread
from collarette.worker import kinds
from collarette.worker.archives import pieces
from collarette.worker.storage import Folder
from collarette.worker.task import FINISH, PLAN, Finished, Job, Output, Task

Progress = Callable[[int, int], None]
"""Told how many items are done, and of how many."""
Outputs = dict[str, list[Output]]

_QUEUED_EACH = 2  # shards handed to a child at once, so that it never waits for this process


@dataclass(frozen=True)
class _Run:
    kind: str
    job: Job[Any]
    folder: Folder

    def task(self, stage: str, items: range, done: Outputs) -> Task[Any]:
        folder = self.folder / f"{stage}-{items.start}"
        return Task(self.job, items, folder, lambda name: iter(done.get(name, ())), lambda _: None)

    def shard(self, stage: str, items: range, done: Outputs) -> Output:
        task = self.task(stage, items, done)
        return Output(task.folder, kinds.load(self.kind).stages[stage](task))


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run(
    kind: str, job: Job[Any], scratch: Path, workers: int = 1, progress: Progress = lambda *_: None
) -> Finished:
    """Run a job with its files under `scratch`. This process is one of the `workers`."""
    steps = kinds.load(kind)
    use_one_thread()
    if (size := steps.check(job)) > (free := shutil.disk_usage(scratch).free):
        raise OSError(f"the job needs about {size / 1e9:.1f} GB, and {free / 1e9:.1f} GB is free")
    this = _Run(kind, job, Folder.local(scratch) / job.id)
    first = this.task(PLAN, range(0), {})
    plan = steps.plan(first)
    done: Outputs = {PLAN: [Output(first.folder, plan.data)]}
    shards = [items for stage in plan.shards.values() for items in stage]
    count, total = 0, sum(map(len, shards))
    with _children(this, min(workers, len(shards)) - 1) as children:
        for stage in steps.stages:
            outputs = {}
            for items, output in children.share(stage, plan.shards.get(stage, ()), done):
                outputs[items.start] = output
                progress(count := count + len(items), total)
            done[stage] = [outputs[start] for start in sorted(outputs)]
    last = this.task(FINISH, range(0), done)
    return Finished(kind, job.uploads, Output(last.folder, steps.finish(last)))


def move_archive(job: Finished, scratch: Path, target: Path) -> None:
    """Join a job's parts into `target`, deleting each as it goes so that the disk holds it once."""
    whole = scratch / "whole.zip"
    with whole.open("wb") as file:
        for key, size in pieces(job.output.folder).items():
            os.truncate(scratch / key, size)
            with (scratch / key).open("rb") as piece:
                shutil.copyfileobj(piece, file, 2**20)
            (scratch / key).unlink()
    whole.replace(target)


@dataclass(frozen=True)
class _Children:
    """Processes that take shards once they have started, so that a short job never waits."""

    run: _Run
    pool: ProcessPoolExecutor
    started: Sequence[Future[None]]

    def share(
        self, stage: str, shards: Sequence[range], done: Outputs
    ) -> Iterator[tuple[range, Output]]:
        waiting, running = deque(shards), dict[Future[Output], range]()
        while waiting or running:
            ready = sum(future.done() for future in self.started)
            while len(waiting) > 1 and len(running) < min(_QUEUED_EACH * ready, len(waiting)):
                items = waiting.popleft()
                running[self.pool.submit(_child_shard, stage, items, done)] = items
            if waiting:
                items = waiting.popleft()
                yield items, self.run.shard(stage, items, done)
            for future in wait(running, 0 if waiting else None, FIRST_COMPLETED).done:
                yield running.pop(future), future.result()


@contextlib.contextmanager
def _children(this: _Run, count: int) -> Iterator[_Children]:
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")  # the storage library's threads do not fork
    pool = ProcessPoolExecutor(max(count, 1), context, _start_child, (this,))
    try:
        yield _Children(this, pool, [pool.submit(use_one_thread) for _ in range(count)])
    finally:
        for child in set(multiprocessing.active_children()) - others:
            child.kill()
        pool.shutdown(cancel_futures=True)


_childs_run: list[_Run] = []


def _start_child(this: _Run) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its children
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _childs_run.append(this)
    kinds.load(this.kind)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)


def _child_shard(stage: str, items: range, done: Outputs) -> Output:
    return _childs_run[0].shard(stage, items, done)
