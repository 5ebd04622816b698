import csv
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from collarette.core.archive import layout, table
from collarette.core.archive.parts import Archive, join, part_writer
from collarette.core.archive.spans import Span, SpanReader
from collarette.core.eye import Contour, Eyelid, Geometry
from tests.zips import unzipped


def part(files):
    buffer = io.BytesIO()
    with part_writer(buffer) as writer:
        for name, data in files.items():
            writer.add(name, data)
    return Span.of(buffer.getvalue())


def joined(parts):
    directory = io.BytesIO()
    sizes, index = join((span.open() for span in parts), directory)
    kept = [Span(size, span.read) for size, span in zip(sizes, parts, strict=True)]
    return Archive([*kept, Span.of(directory.getvalue())], Span.of(index))


@given(st.lists(st.lists(st.binary(max_size=200), max_size=4), min_size=1, max_size=4))
def test_joined_parts_are_one_zip(contents):
    groups = [{f"é/{p}-{n}": data for n, data in enumerate(own)} for p, own in enumerate(contents)]
    files = {name: data for group in groups for name, data in group.items()}
    archive = joined([part(group) for group in groups])
    whole = archive.open().read()
    assert len(whole) == archive.size
    assert unzipped(whole) == files == {name: archive.read(name) for name in files}
    with pytest.raises(KeyError):
        archive.member("absent")


def test_more_entries_than_a_plain_zip_holds():
    archive = joined([part({f"{p}/{n}": b"" for n in range(33_000)}) for p in range(2)])
    assert len(zipfile.ZipFile(archive.open()).namelist()) == 66_000


def test_offsets_past_four_gibibytes():
    gap, last = Span(5 * 2**30, lambda start, end: bytes(end - start)), part({"last": b"far"})
    padded = SpanReader([gap, last])
    spanning = Span(
        gap.size + last.size, lambda start, end: (padded.seek(start), padded.read(end - start))[1]
    )
    archive = joined([part({"first": b"near"}), spanning])
    with zipfile.ZipFile(archive.open()) as zip_:
        assert zip_.getinfo("last").header_offset > 2**32
        assert (zip_.read("first"), zip_.read("last")) == (b"near", b"far")
    assert archive.read("last") == b"far"


@given(st.text("=+-@' \t\ra1,\"", min_size=1))
def test_text_never_starts_a_formula_and_comes_back(text):
    [[cell, number]] = csv.reader(io.StringIO(table.write([[text, -1.5]]).decode(), newline=""))
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))
    assert (table.unescape(cell), number) == (text, "-1.5")


def test_geometry_comes_back_from_its_cells():
    geometry = Geometry(
        Contour(1, 2, 30, (1 - 2j,)), Contour(3, 4, 90, (3j,)), Eyelid(3, -9, 0.1, 2)
    )
    cells = dict.fromkeys(layout.GEOMETRY_COLUMNS, "")
    back = layout.geometry_of(
        cells | {k: str(v) for k, v in layout.geometry_cells(geometry).items()}
    )
    assert back.pupil.harmonics == pytest.approx(geometry.pupil.harmonics)
    assert back.iris.harmonics == pytest.approx(geometry.iris.harmonics)
    assert (back.upper_lid, back.lower_lid, back.iris.r) == (geometry.upper_lid, None, 90)
