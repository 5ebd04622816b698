"""`collarette localize`."""

from collarette.app.cli.options import AsJson, Out, Paths, Workers, request, with_fields
from collarette.core.settings import Json
from collarette.worker.kinds.requests import Localize

_NAMED_FAILURES = 5


@with_fields(Localize)
def command(
    paths: Paths,
    out: Out = None,
    workers: Workers = None,
    as_json: AsJson = False,
    *,
    fields: Json,
) -> None:
    from collarette.app.cli.running import runner

    wanted = request(Localize, fields)
    with runner("localize", out, workers, as_json) as local:
        job = local.run("localize", wanted, paths)
        local.deliver(job, summary(job.output.data))


def summary(result: Json) -> str:
    """A localize result in a few lines."""
    labels = result["labels"]
    lines = [f"Found an iris in {result['ok']:,} of {result['images']:,} images."]
    failures = [eye for eye in result["eyes"] if eye["status"] != "ok"]
    lines += [f"  {eye['image']}: {eye['status']}" for eye in failures[:_NAMED_FAILURES]]
    lines.append(
        f"Identities: {labels['identities']:,} (rule: {labels['rule']}). "
        f"Unlabelled images: {labels['unlabelled']:,}. Other files skipped: {result['skipped']:,}."
    )
    return "\n".join(lines)
