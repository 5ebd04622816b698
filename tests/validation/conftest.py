import functools
import json
import uuid
from dataclasses import dataclass

import pytest

from collarette.core import images
from collarette.core.synthesis.spec import Spec
from collarette.core.validation.settings import Validate
from collarette.worker import local
from collarette.worker.archives import open_archive
from collarette.worker.storage import Folder
from collarette.worker.task import Finished, Job, Output
from tests.validation.databases import drawn
from tests.zips import unzipped, upload, zipped


@dataclass
class Validated:
    result: dict
    files: dict

    @functools.cached_property
    def report(self):
        return json.loads(self.files["report.json"])

    @property
    def html(self):
        return self.files["report.html"].decode()

    @property
    def status(self):
        return {check["name"]: check["status"] for check in self.result["checks"]}


@pytest.fixture(scope="session")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("validation")


@pytest.fixture(scope="session")
def validate(scratch):
    """Runs the job. Each set is a finished job, or images (or bytes) by name to be uploaded."""

    def collection(given):
        if isinstance(given, Finished):
            return given
        files = {n: f if isinstance(f, bytes) else images.encode(f) for n, f in given.items()}
        output = Output(Folder.local(scratch), {})
        return Finished("localize", [upload("upload.zip", zipped(files, 0))], output)

    def run(database, reference=None, textures=None, **settings):
        given = {"database": database, "reference": reference, "textures": textures}
        used = {field: collection(each) for field, each in given.items() if each}
        request = Validate(**{field: field for field in used}, **{"texture_sample": 16} | settings)
        output = local.run("validate", Job(uuid.uuid4().hex, request, (), used), scratch).output
        json.dumps(output.data, allow_nan=False)
        return Validated(output.data, unzipped(open_archive(output.folder).open().read()))

    return run


@pytest.fixture(scope="session")
def eyes():
    return drawn(8, 4, seed=21, prefix="alice")


@pytest.fixture(scope="session")
def strangers():
    return drawn(6, 2, seed=22, prefix="bernard", difficulty="ideal")


@pytest.fixture(scope="session")
def clean(validate, eyes, strangers):
    return validate(eyes, strangers)


@pytest.fixture(scope="session")
def synthetic(scratch):
    spec = Spec(identities=4, samples=3, seed=23, camera="close", difficulty="ideal")
    return local.run("synthesize", Job("synthetic", spec), scratch)
