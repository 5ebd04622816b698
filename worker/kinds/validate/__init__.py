"""The job that validates a database: encode, learn, compare, and report."""

from collarette.core.validation.settings import Validate
from collarette.worker.kinds.validate import finishing, planning, stages
from collarette.worker.task import Kind

_COLLECTIONS = ("synthesize", "localize")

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
        "leaks": stages.leaks,
    },
    finish=finishing.finish,
    uses={"database": _COLLECTIONS, "reference": _COLLECTIONS, "textures": ("localize",)},
)
