"""POST /validate."""

from fastapi import APIRouter, Response

from collarette.app.submitting import Submit, takes_json
from collarette.core.validation.settings import Validate

router = APIRouter(tags=["work"])


@router.post("/validate", **takes_json(Validate))
async def validate(submit: Submit) -> Response:
    """Judge a database: its matchers' error rates, duplicates, leaks, texture and quality."""
    return await submit.json("validate")
