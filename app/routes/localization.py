"""POST /localize."""

from fastapi import APIRouter, Response

from collarette.app.submitting import Submit, takes_files
from collarette.worker.kinds.requests import Localize

router = APIRouter(tags=["work"])


@router.post("/localize", **takes_files(Localize))
async def localize(submit: Submit) -> Response:
    """Find the iris in each image.

    The finished job is also a labelled collection, which later jobs name by its id.
    """
    return await submit.files("localize")
