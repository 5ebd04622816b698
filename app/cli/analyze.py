"""`collarette analyze`."""

from collarette.app.cli.options import AsJson, Out, Paths, Workers, request, with_fields
from collarette.core.settings import Json
from collarette.worker.kinds.requests import Analyze

_NAMED_IMAGES, _NAMED_CLIQUES = 5, 3


@with_fields(Analyze, skip=("user", "enroll"))
def command(
    paths: Paths,
    out: Out = None,
    workers: Workers = None,
    as_json: AsJson = False,
    *,
    fields: Json,
) -> None:
    from collarette.app.cli.running import runner

    wanted = request(Analyze, fields)
    with runner("analyze", out, workers, as_json) as local:
        job = local.run("analyze", wanted, paths)
        local.deliver(job, _summary(job.output.data))


def _summary(result: Json) -> str:
    lines = [f"Analyzed {result['ok']:,} of {result['images']:,} images."]
    failures_first = sorted(result["structures"], key=lambda row: row["status"] == "ok")
    for row in failures_first[:_NAMED_IMAGES]:
        outcome = row["status"]
        if outcome == "ok":
            offsets = (tuple(clique["offset"]) for clique in row["strongest"][:_NAMED_CLIQUES])
            outcome = f"{row['read_as']}, strongest cliques {', '.join(map(str, offsets))}"
        lines.append(f"  {row['image']}: {outcome}")
    return "\n".join(lines)
