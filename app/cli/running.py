"""What the commands that run a job without a server have in common."""

import contextlib
import functools
import itertools
import json
import os
import tempfile
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from pydantic import BaseModel
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from collarette.core.collection import Upload
from collarette.core.errors import InputError
from collarette.worker import local
from collarette.worker.storage import Folder
from collarette.worker.task import Finished, Job, Output

_console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


@dataclass(frozen=True)
class Runner:
    """Runs jobs in a scratch folder beside the zip that it will write."""

    scratch: Path
    target: Path | None
    workers: int
    as_json: bool

    def run(
        self,
        kind: str,
        request: BaseModel,
        paths: Sequence[Path] = (),
        used: Mapping[str, Finished] | None = None,
    ) -> Finished:
        """Run a job on the files at `paths`, with a progress bar."""
        job = Job(uuid.uuid4().hex, request, self._uploads(paths), used or {})
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        quiet = not _console.is_terminal
        with Progress(*columns, console=_console, transient=True, disable=quiet) as progress:
            bar = progress.add_task(kind, total=None)

            def show(done: int, total: int) -> None:
                progress.update(bar, completed=done, total=total)

            return local.run(kind, job, self.scratch, self.workers, show)

    def collection(self, path: Path) -> Finished:
        """The images at a path, in the place of a localize job whose own output is not needed."""
        return Finished("localize", self._uploads([path]), Output(Folder.local(self.scratch), {}))

    def deliver(self, job: Finished, summary: str) -> None:
        """Write the job's zip, then print its result as JSON or the summary in words."""
        if self.target:
            local.move_archive(job, self.scratch, self.target)
        if self.as_json:
            print(json.dumps(job.output.data, indent=2))
        _console.print(summary + (f"\nWrote {self.target}" if self.target else ""))

    def _uploads(self, paths: Sequence[Path]) -> list[Upload]:
        files = [
            # With several folders, each one's name keeps its identities apart from the others'.
            (file.relative_to(path.parent if len(paths) > 1 or file == path else path), file)
            for path in dict.fromkeys(Path(os.path.abspath(path)) for path in paths)  # noqa: PTH100
            for file in (self._walk(path, set()) if path.is_dir() else [path])
        ]
        if self.target and self.target.resolve() in (path.resolve() for path in paths):
            raise InputError(f"{self.target} is an input, and writing the result would replace it")
        return [Upload(name.as_posix(), functools.partial(_open, file)) for name, file in files]

    def _walk(self, folder: Path, above: set[Path]) -> Iterator[Path]:
        """The files below a folder, through links but not round loops, less this run's own."""
        real = folder.resolve()
        if real in above or real == self.scratch.resolve():
            return
        for path in sorted(folder.iterdir()):
            if path.is_dir():
                yield from self._walk(path, above | {real})
            elif path.is_file():
                yield path


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


@contextlib.contextmanager
def runner(name: str, out: Path | None, workers: int | None, as_json: bool) -> Iterator[Runner]:
    """A runner that writes to `out`, or to a new `name`.zip here.

    With `as_json` and no `out`, only synthesize writes a zip, since its result holds no images.
    """
    if out is None and (name == "synthesize" or not as_json):
        names = (f"{name}-{number}.zip" for number in itertools.count(2))
        out = next(p for p in map(Path, itertools.chain([f"{name}.zip"], names)) if not p.exists())
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".collarette-", dir=out and out.parent) as scratch:
        yield Runner(Path(scratch).absolute(), out, workers or local.cores(), as_json)
