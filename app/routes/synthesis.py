"""POST /synthesize."""

from fastapi import APIRouter, Response

from collarette.app.submitting import Submit, takes_json
from collarette.core.synthesis.spec import Spec

router = APIRouter(tags=["work"])


@router.post("/synthesize", **takes_json(Spec))
async def synthesize(submit: Submit) -> Response:
    """Make a labelled database of people who don't exist, with exact ground truth."""
    return await submit.json("synthesize")
