"""What the routes that start work share.

@router.post("/verify", **takes_files(Verify))
async def verify(submit: Submit) -> Response:
    return await submit.files("verify")
"""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Header, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ValidationError

from collarette.app import bodies, problems, views
from collarette.app.context import Owner, Services
from collarette.app.watching import Wait, Watch
from collarette.worker import admission, kinds

REFERENCE = "#/components/schemas/{model}"

IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        pattern=r"^[ -~]+$",
        description="Any text. Sending the same request with it again returns the same job.",
    ),
]


def takes_json(model: type[BaseModel]) -> dict[str, Any]:
    """The arguments of a route whose body is `model` as JSON."""
    return _route("application/json", model.model_json_schema(ref_template=REFERENCE))


def takes_files(model: type[BaseModel]) -> dict[str, Any]:
    """The arguments of a route whose body is a form with `files` and the fields of `model`."""
    schema = model.model_json_schema(ref_template=REFERENCE)
    files = {
        "type": "array",
        "minItems": 1,
        "items": {"type": "string", "format": "binary"},
        "description": "Images, or zips of images.",
    }
    schema["properties"] = {bodies.FILES: files} | schema["properties"]
    schema["required"] = [bodies.FILES, *schema.get("required", ())]
    return _route("multipart/form-data", schema)


def _route(media_type: str, schema: dict[str, Any]) -> dict[str, Any]:
    location = {"description": "The job's path.", "schema": {"type": "string"}}
    body = {"required": True, "content": {media_type: {"schema": schema}}}
    return {
        "status_code": 202,
        "response_model": views.Job,
        "responses": {202: {"description": "Accepted", "headers": {"Location": location}}},
        "openapi_extra": {"requestBody": body},
    }


@dataclass
class Submitter:
    """Reads the body, which happens only once the caller is known, and answers with the job."""

    request: Request
    backend: Services
    owner: Owner
    watcher: Watch
    wait: Wait
    idempotency_key: IdempotencyKey = None

    async def json(self, kind: str) -> Response:
        """Start a job of that kind from a JSON body."""
        sent = await bodies.read_json(self.request)
        return await self._answer(lambda: self._admit(kind, admission.new_id(), sent))

    async def files(self, kind: str) -> Response:
        """Start a job of that kind from a multipart body."""
        job_id, content_type = admission.new_id(), self.request.headers.get("content-type", "")
        form = bodies.Form(self.backend, job_id, content_type, self.idempotency_key is not None)

        def admit() -> str:
            form.store()
            fields = {name: value for name, value in form.fields.items() if value}
            admitted = self._admit(kind, job_id, fields, form)
            if admitted != job_id:
                form.discard()
            return admitted

        try:
            left = bodies.declared_length(self.request)
            async for data in bodies.batches(self.request, self.backend.config.max_upload_bytes):
                await run_in_threadpool(form.feed, data, left)
                left -= len(data)
            return await self._answer(admit)
        except Exception:
            await run_in_threadpool(form.discard)
            raise

    def _admit(self, name: str, job_id: str, sent: Any, form: bodies.Form | None = None) -> str:
        kind = kinds.load(name)
        try:
            request = kind.request.model_validate(sent)
        except ValidationError as error:
            raise problems.invalid(error, kind.request) from None
        files, fingerprint = form.files if form else [], None
        if self.idempotency_key:
            whole = [name, sent, files, form and form.digest and form.digest.hexdigest()]
            fingerprint = hashlib.sha256(json.dumps(whole, sort_keys=True).encode()).hexdigest()
        submission = admission.Submission(
            job_id, self.owner, kind, request, files, self.idempotency_key, fingerprint
        )
        return admission.admit(self.backend, submission)

    async def _answer(self, admit: Callable[[], str]) -> Response:
        job_id = self.request.state.job = await run_in_threadpool(admit)
        job = views.Job.of(await self.watcher.job(self.owner, job_id, self.wait))
        headers = {"Location": job.links["self"]}
        return Response(job.model_dump_json(), 202, headers, "application/json")


Submit = Annotated[Submitter, Depends()]
