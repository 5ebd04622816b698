import unicodedata
import zipfile

import numpy as np
import pytest

from collarette.core import images, limits
from collarette.core.collection import check_usable, read_image, survey
from collarette.core.errors import InputError, LimitError
from tests.zips import upload, zipped

PNG = images.encode(np.arange(64, dtype=np.uint8).reshape(8, 8))


def identities(names, **other_files):
    files = dict.fromkeys(names, PNG) | {f"{k}.csv": v for k, v in other_files.items()}
    found = survey([upload("eyes.zip", zipped(files))])
    return {item.name: item.identity for item in found.items}, found.labels["rule"]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (
            "casia-v1",
            {"001/1/001_1_1.bmp": "001", "001/2/001_2_1.BMP": "001", "002_1_1.bmp": "002"},
        ),
        ("casia-v4", {"1/L/S1001L01.jpg": "S1001L", "1/R/S1001R01.jpg": "S1001R"}),
        ("casia-v4", {"S1001L01.jpg": "S1001L", "S2001L01.jpg": "S2001L"}),
        ("iit-delhi", {"020/09_R.bmp": "020R", "020/01_L.bmp": "020L", "021/02_L.bmp": "021L"}),
        ("ubiris-v2", {"C1_S1_I1.tiff": "C1", "C1_S2_I15.tiff": "C1", "C2_S1_I1.tiff": "C2"}),
        ("ubiris-v1", {"Sessao_1/1/Img_1_1_1.jpg": "IMG_1", "Sessao_2/1/Img_1_2_1.jpg": "IMG_1"}),
        ("folder", {"ann/L/1.png": "ann/L", "ann/R/1.png": "ann/R", "bo/L/1.png": "bo/L"}),
        ("folder", {"top/ann/1.png": "ann", "top/bo/1.png": "bo", "top/loose.png": ""}),
        ("none", {"a.png": "", "b.png": ""}),
        ("none", {"top/a.png": "", "top/b.png": ""}),
    ],
)
def test_labels_follow_the_first_rule_that_applies(rule, expected):
    assert identities(expected) == (expected, rule)


SHEET = "image,identity\nx/a.png,Zoë\nx/b.png,Zoë\ny/c.png,Bo\n"


@pytest.mark.parametrize(
    "sheet",
    [
        SHEET.encode(),
        SHEET.replace("\n", "\r\n").encode("utf-8-sig"),
        SHEET.replace(",", ";").encode("cp1252"),
        SHEET.replace(",", "\t").encode("utf-16"),
        (
            "My eyes, 2026\n\n" + SHEET.replace("image,identity", " Image , IDENTITY") + ",\n"
        ).encode(),
        ("sep=;\n" + SHEET.replace(",", ";").replace("/", "\\")).encode(),
        SHEET.replace("x/", "").replace(".png", "").encode(),
        SHEET.replace("x/", "C:\\data\\x\\").replace("c.png", "C.PNG").encode(),
        (SHEET + "not/uploaded.png,Cy\n").encode(),
        "note,identity,image\n,Zoë,x/a.png\n,Zoë,x/b.png\nok,Bo,y/c.png".encode(),
    ],
)
def test_a_sheet_as_people_save_it(sheet):
    expected = {"x/a.png": "Zoë", "x/b.png": "Zoë", "y/c.png": "Bo", "y/unlisted.png": ""}
    assert identities(expected, labels=sheet) == (expected, "labels.csv")


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("file,who\nx/a.png,A", "header row"),
        ("", "header row"),
        ("image,identity\na.png,A", "line 2: a.png could be x/a.png or y/a.png"),
        ("image,identity\nx/a.png,A\nx/a.png,B", "line 3.*both A and B"),
        ("image,identity\nz.png,A", "none of the uploaded"),
        ("image,identity\nx/a.png,Ann\ny/a.png,ann", "letter case"),
        ("image,identity\nx/a.png,Doe, Ann", "line 2.*more cells"),
        ('image,identity\nx/a.png,"Ann\ny/a.png,Bo\n', "not closed"),
    ],
)
def test_an_unclear_sheet_says_why(sheet, cause):
    with pytest.raises(InputError, match=cause):
        identities(["x/a.png", "y/a.png"], labels=sheet)


def test_a_sheet_may_be_uploaded_beside_a_zip():
    files = [
        upload("a.zip", zipped({"top/a.png": PNG})),
        upload("Labels.CSV", b"image,identity\na,A"),
    ]
    assert [item.identity for item in survey(files).items] == ["A"]


def test_litter_is_named_and_images_are_known_by_content():
    files = {
        "top/ann/1.dat": PNG,
        "top\\bo\\1.JPG": PNG,
        "top/ann/Thumbs.db": PNG,
        "__MACOSX/top/ann/._1.png": b"\0\5",
        "top/notes.txt": b"notes",
        "top/more.zip": zipped({"a.png": PNG}),
    }
    uploads = [upload("eyes.zip", zipped(files))]
    found = survey(uploads)
    assert [(item.name, item.identity) for item in found.items] == [
        ("top/ann/1.dat", "ann"),
        ("top/bo/1.JPG", "bo"),
    ]
    assert [name for name, _ in found.skipped] == sorted(list(files)[2:])
    assert all(read_image(uploads, item).shape == (8, 8) for item in found.items)


@pytest.mark.parametrize(
    "written", [unicodedata.normalize("NFD", "é").encode(), "é".encode("cp437")]
)
def test_accents_without_the_utf8_flag(written):
    stand_in = "Q" * len(written)
    data = zipped({f"zo{stand_in}/1.png": PNG, "bo/1.png": PNG})
    found = survey([upload("a.zip", data.replace(f"zo{stand_in}".encode(), b"zo" + written))])
    assert [item.identity for item in found.items] == ["bo", "zoé"]


def test_no_image_is_lost_to_a_name_used_twice():
    twin = zipped({"001/a.png": PNG, "002/a.png": PNG})
    items = survey(
        [upload("x.zip", twin), upload("y.zip", twin), *[upload("a.png", PNG)] * 2]
    ).items
    assert len({item.name for item in items}) == 6
    assert len({item.identity for item in items} - {""}) == 4


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("notes.txt", b"notes", "notes.txt: not a BMP"),
        ("eye.png", b"", "eye.png: the file is empty"),
        ("eye.png", PNG[:50], "eye.png: the image is cut off"),
        ("eyes.zip", zipped({"a.png": PNG})[:-30], "cut off"),
        ("eyes.zip", zipped({}), "no eye images"),
        ("eyes.zip", zipped({"a.png": PNG}, zipfile.ZIP_LZMA), "Deflate"),
        ("eyes.zip", zipped({"a.png": PNG}, 0).replace(b"IEND", b"XXXX"), "damaged inside"),
    ],
)
def test_nothing_usable_names_the_cause(name, data, cause):
    with pytest.raises(InputError, match=cause):
        check_usable([upload(name, data)])


@pytest.mark.parametrize(
    "limit",
    ["ENTRIES", "UNPACKED_BYTES", "UPLOADED_IMAGES", "IMAGE_BYTES", "TABLE_BYTES", "TABLE_LINES"],
)
def test_limits_are_held(monkeypatch, limit):
    sheet = {"labels.csv": "image,identity\n0,a\n1,a\n2,b\n"}
    uploads = [upload("eyes.zip", zipped({f"{n}.png": PNG for n in range(4)} | sheet))]
    assert len(check_usable(uploads).items) == 4
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(LimitError):
        check_usable(uploads)


def test_each_folders_sheet_speaks_for_that_folder_alone():
    folders = ["a", "a/b", "a b", "a0", "ab"]
    files = {f"{folder}/1.png": PNG for folder in [*folders, "a.", "z"]}
    files |= {f"{folder}/labels.csv": f"image,identity\n1.png,of {folder}" for folder in folders}
    found = {item.name: item.identity for item in survey([upload("e.zip", zipped(files))]).items}
    by_folder = {"a./1.png": "a.", "z/1.png": "z"}
    assert found == {f"{folder}/1.png": f"of {folder}" for folder in folders} | by_folder
