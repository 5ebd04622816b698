import json
import subprocess
import sys

import numpy as np
import pytest

from collarette.core import images, synthesize
from tests.zips import rows, zipped


def test_the_archive_has_the_documented_layout(database):
    table = rows(database)
    assert len(table) == 8
    assert len({row["identity"] for row in table}) == 4
    for row in table:
        assert row["status"] == "ok"
        assert row["image"].startswith(f"images/{row['identity']}/")
        mask = images.decode(database[row["mask"]])
        assert mask.shape == images.decode(database[row["image"]]).shape == (280, 320)
        assert set(np.unique(mask)) <= {0, 128, 255}
        y, x = np.nonzero(mask)
        reach = np.hypot(x - float(row["iris_x"]), y - float(row["iris_y"])).max()
        assert reach == pytest.approx(float(row["iris_major"]), abs=2)
        for column in ("strip", "strip_mask"):
            assert images.decode(database[row[column]]).shape == (64, 512)
        assert row["label_map"] in database
    assert b"capture_dilation" in database["README.txt"]


def test_the_recorded_spec_makes_the_same_archive(collarette, database, tmp_path):
    (tmp_path / "spec.json").write_text(database["spec.json"].decode(), "utf-8-sig", newline="\r\n")
    assert collarette("synthesize", "--spec", tmp_path / "spec.json")[1] == database


def test_workers_and_the_library_give_the_same_pixels(collarette):
    spec = ["--identities", 60, "--samples", 3, "--seed", 8, "--camera", "close"]
    one, two = (collarette("synthesize", *spec, "--workers", n)[1] for n in (1, 2))
    assert one == two
    [*_, sample] = synthesize(first_identity=59, identities=1, samples=3, seed=8, camera="close")
    last = rows(two)[-1]
    assert last["identity"] == sample.identity
    np.testing.assert_array_equal(images.decode(two[last["image"]]), sample.eye.image)


def test_nothing_of_the_source_is_named(collarette, database, tmp_path):
    files = {
        f"Secret{n // 2}/private{n}.png": database[row["image"]]
        for n, row in enumerate(rows(database))
    }
    (tmp_path / "hidden.zip").write_bytes(zipped(files))
    named = [{"image": "Secret0/private0.png", "row": 10, "column": 0}]
    for options in ([], ["--mrf", json.dumps({"primitives": named})]):
        source = ["--source", tmp_path / "hidden.zip", *options]
        result, made = collarette(
            "synthesize", "--identities", 2, "--samples", 1, "--seed", 1, *source
        )
        assert (result["method"], result["source"]["eyes"]) == ("mrf", 4)
        assert result["privacy"]["closest_sector"] >= result["privacy"]["sector_threshold"]
        assert json.loads(made["spec.json"])["source"] == result["source"]["digest"]
        for word in (b"Secret", b"private", b"hidden"):
            assert not any(word in name.encode() + data for name, data in made.items())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--identities", 0], "identities: Input should be greater"),
        (["--capture", '{"dilaton": [0.3, 0.4]}'], "did you mean dilation"),
        (["--identities", 10**6, "--samples", 9], "at most 2,000,000"),
        (["--pca", '{"components": 9}'], "method is anatomy"),
        (["--source", "absent"], "does not exist"),
    ],
)
def test_a_bad_spec_names_its_fault(collarette, options, cause):
    assert cause in collarette("synthesize", *options, fails=True)


def test_help_loads_no_numerical_or_service_library():
    code = "import sys, collarette.app.cli.synthesize; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "cv2", "sqlalchemy", "fastapi", "celery"} & set(loaded)
