"""The database or the reference, as the tasks of a job see it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from collarette.core import arrays, localization
from collarette.core.collection import Item, Upload, read_truth
from collarette.core.errors import NoIrisError
from collarette.core.eye import Eye, Grey
from collarette.core.settings import Json
from collarette.core.validation.acquisition import Records
from collarette.core.validation.comparisons import Gallery
from collarette.core.validation.roster import Roster
from collarette.core.validation.rows import take
from collarette.core.validation.settings import Validate
from collarette.worker.collections import load_items, uploads_of
from collarette.worker.storage import Folder
from collarette.worker.task import Output, Task

Record = TypeVar("Record")
Rows = TypeVar("Rows", Records, Gallery)

DATABASE, REFERENCE = "database", "reference"


class Shard(NamedTuple):
    """A set's images from `start` up to `stop`, and for a tile the images that they meet."""

    set: str
    start: int
    stop: int
    other_start: int = 0
    other_stop: int = 0

    @classmethod
    def of(cls, task: Task[Validate], stage: str) -> "Shard":
        """The shard that a task is to do."""
        return cls(*json.loads(task.plan().folder.read(stage))[str(task.items.start)])

    @property
    def images(self) -> range:
        return range(self.start, self.stop)

    @property
    def others(self) -> range:
        return range(self.other_start, self.other_stop)

    def save(self, task: Task[Validate], **records: object) -> Json:
        """Store the shard's records by name, and return the data that finds them again."""
        for name, record in records.items():
            task.folder.write(name, arrays.pack(record))
        return {"set": self.set, "start": self.start, "stop": self.stop, "files": list(records)}


@dataclass(frozen=True)
class Set:
    """One of the job's two sets. `name` is its field in the request."""

    task: Task[Validate]
    name: str

    @cached_property
    def _plan(self) -> Output:
        return self.task.plan()

    @property
    def planned(self) -> Json:
        """What the plan worked out for this set."""
        return self._plan.data[self.name]

    @property
    def folder(self) -> Folder:
        return self._plan.folder / self.name

    @cached_property
    def roster(self) -> Roster:
        return arrays.unpack(Roster, self.folder.read("roster"))

    @cached_property
    def uploads(self) -> Sequence[Upload]:
        return uploads_of(self.task.job.used[self.name])

    @property
    def by_truth(self) -> bool:
        """Whether boundaries come from the ground truth."""
        return self.name == DATABASE and self.task.job.request.ground_truth

    def items(self, images: range) -> list[Item]:
        """The items that some numbers of the roster stand for."""
        return load_items(self.folder, "items", images)

    def item(self, image: int) -> Item:
        return self.items(range(image, image + 1))[0]

    def eye(self, item: Item, pixels: Grey) -> Eye:
        """The eye in an item's image. Raises NoIrisError with the reason if there is none."""
        if not self.by_truth:
            return localization.localize(pixels)
        if truth := read_truth(self.uploads, item, pixels):
            return truth
        raise NoIrisError("the image has no ground truth")

    def outputs(self, stage: str, images: range | None = None) -> list[Output]:
        """What a stage made of this set, or of those of its shards that hold any of `images`."""
        wanted = images or range(self.roster.images)
        return [
            output
            for output in self.task.outputs(stage)
            if output.data["set"] == self.name
            and output.data["start"] < wanted.stop
            and output.data["stop"] > wanted.start
        ]

    def load(
        self, stage: str, name: str, cls: type[Record], images: range | None = None
    ) -> Iterator[Record]:
        """The records of one name in `outputs`. Shards that stored none are passed over."""
        for output in self.outputs(stage, images):
            if name in output.data["files"]:
                self.task.advance(0)
                yield arrays.unpack(cls, output.folder.read(name))

    def rows(self, stage: str, name: str, cls: type[Rows], images: range) -> list[Rows]:
        """As `load`, with only the rows of `images`. Tables that have none are left out."""
        tables = self.load(stage, name, cls, images)
        parts = (take(t, (t.images >= images.start) & (t.images < images.stop)) for t in tables)
        return [part for part in parts if len(part.images)]

    def failed(self, images: range | None = None) -> dict[int, str]:
        """Why no iris was found in each such image, among those of `outputs`."""
        return {
            image: reason
            for output in self.outputs("encode", images)
            for reason, numbers in output.data["failed"].items()
            for image in numbers
        }
