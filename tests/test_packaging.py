"""The wheel holds everything, and works away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGES = ("app", "core", "migrations", "worker")


def test_the_wheel_holds_every_source_file_and_runs(tmp_path):
    for name in PACKAGES:
        shutil.copytree(ROOT / name, tmp_path / "src" / name, ignore=lambda *_: ["__pycache__"])
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path / "src")
    sources = {
        f"collarette/{path.relative_to(tmp_path / 'src').as_posix()}"
        for path in (tmp_path / "src").glob("*/**/*")
        if path.is_file()
    }
    build = "import setuptools.build_meta as backend; backend.build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path / "src", check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == sources
        wheel.extractall(tmp_path / "site")

    script = "import collarette.app.cli as cli; print(cli.__file__); cli.main()"
    printed = subprocess.check_output(
        [sys.executable, "-c", script, "synthesize", "--identities", "1", "--samples", "1"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        text=True,
    )
    assert printed.startswith(str(tmp_path / "site"))
    assert zipfile.ZipFile(tmp_path / "synthesize.zip").testzip() is None
