"""The job that validates a database: encode, learn, compare, and report."""

from collarette.core.settings import Json
from collarette.core.validation.settings import Validate
from collarette.worker.kinds.validate import leaks, planning, stages
from collarette.worker.task import Kind, Task

_COLLECTIONS = ("synthesize", "localize")


def _finish(task: Task[Validate]) -> Json:
    """Only the finish needs matplotlib, so only it waits for that to load."""
    from collarette.worker.kinds.validate.finishing import finish

    return finish(task)


KIND = Kind(
    name="validate",
    request=Validate,
    check=planning.check,
    plan=planning.plan,
    stages={
        "encode": stages.encode,
        "learn": stages.learn,
        "labels": stages.labels,
        "impostors": stages.impostors,
        "views": leaks.views,
        "leaks": leaks.search,
    },
    finish=_finish,
    uses={"database": _COLLECTIONS, "reference": _COLLECTIONS, "textures": ("localize",)},
)
