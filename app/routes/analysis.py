"""POST /analyze, /verify and /identify."""

from fastapi import APIRouter, Response

from collarette.app.submitting import Submit, takes_files
from collarette.worker.kinds.requests import Analyze, Identify, Verify

router = APIRouter(tags=["work"])


@router.post("/analyze", **takes_files(Analyze))
async def analyze(submit: Submit) -> Response:
    """Find the interaction structure of each eye, strip or texture.

    With `user`, the images are also enrolled for that user. With `enroll`, each identity of a
    labelled upload is enrolled as a user.
    """
    return await submit.files("analyze")


@router.post("/verify", **takes_files(Verify))
async def verify(submit: Submit) -> Response:
    """Tell whether the images show a user's eye. They are erased when the job ends."""
    return await submit.files("verify")


@router.post("/identify", **takes_files(Identify))
async def identify(submit: Submit) -> Response:
    """Find the users whose eye the images show. They are erased when the job ends."""
    return await submit.files("identify")
