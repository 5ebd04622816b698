import json

import numpy as np
import pytest

from collarette.core import images
from tests.zips import rows, write_folder, zipped


def test_our_own_archive_is_its_own_ground_truth(collarette, database, tmp_path):
    (tmp_path / "db.zip").write_bytes(
        zipped({f"top/{name}": data for name, data in database.items()})
    )
    result, files = collarette("localize", tmp_path / "db.zip", "--overlays", "--enhanced")
    assert (result["images"], result["ok"], result["labels"]["rule"]) == (8, 8, "eyes.csv")
    assert json.loads(files["eyes.json"]) == result["eyes"]
    for found, true in zip(rows(files), rows(database), strict=True):
        assert (found["image"], found["identity"]) == (f"top/{true['image']}", true["identity"])
        for column in ("pupil_x", "pupil_y", "pupil_r", "iris_x", "iris_y", "iris_r"):
            assert float(found[column]) == pytest.approx(float(true[column]), abs=4)
        assert images.decode(files[found["overlay"]]).ndim == 3
        assert images.decode(files[found["enhanced"]]).shape == (64, 512)


def test_a_bad_file_fails_its_own_row(collarette, database, tmp_path):
    eye = database[rows(database)[0]["image"]]
    blank = images.encode(np.full((200, 200), 90, np.uint8))
    write_folder(tmp_path, {"=a.png": eye, "b.png": eye[:999], "c.png": blank, "d.txt": b"d"})
    result, files = collarette("localize", tmp_path)
    good, cut, empty = rows(files)
    assert (good["image"], good["status"], good["identity"]) == ("'=a.png", "ok", "")
    assert "cut off" in cut["status"]
    assert empty["status"] != "ok"
    assert not (cut["mask"] or empty["iris_r"])
    assert (result["failed"], result["skipped"]) == (2, 1)
    assert b"d.txt" in files["skipped.csv"]


def test_nothing_usable_is_an_error(collarette, tmp_path):
    for number in range(25):
        (tmp_path / f"{number}.png").write_text("text")
    assert "no image can be read" in collarette("localize", tmp_path, fails=True)
