"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from collarette.core.synthesis import Spec
from tests.service.harness import Service, eyes
from tests.zips import write_folder, zipped

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
INTERPRETERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def named(page):
    return str(page.relative_to(ROOT))


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("docs")) as service:
        yield service.url


@pytest.mark.parametrize(
    ("page", "language"),
    [
        pytest.param(page, language, id=f"{named(page)}-{language}")
        for page in PAGES
        for language in INTERPRETERS
        if blocks(page, language)
    ],
)
def test_examples_run(page, language, url, tmp_path):
    script = "\n".join(blocks(page, language))
    script = re.sub(r"(http://)?(127\.0\.0\.1|localhost):8000", url, script)
    missing = [
        tool for tool in ("curl", "jq", "unzip") if tool in script and not shutil.which(tool)
    ]
    if missing and not os.environ.get("CI"):
        pytest.skip(f"{missing[0]} is not installed")
    files = eyes(identities=4, samples=3)
    first, again, _, other, *_ = files.values()
    loose = {"eye.png": first, "eye2.png": again, "other.png": other, "eyes.zip": zipped(files)}
    write_folder(tmp_path, loose)
    write_folder(tmp_path / "eyes", files)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [*INTERPRETERS[language], script],
        cwd=tmp_path,
        env=os.environ | {"PATH": path, "no_proxy": "127.0.0.1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings}


def test_every_field_of_the_spec_is_documented():
    pages = ("spec", "methods/capture", "methods/mrf", "methods/pca")
    text = "".join((ROOT / f"docs/{page}.md").read_text() for page in pages).replace('"', "`")
    schema = Spec.model_json_schema()
    for model in (schema, *schema["$defs"].values()):
        assert not [name for name in model.get("properties", ()) if f"`{name}`" not in text]
