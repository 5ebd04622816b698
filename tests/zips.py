"""Making and reading zips and folders in tests."""

import csv
import io
import zipfile

from collarette.core.collection import Upload


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as zip_:
        for name, data in files.items():
            zip_.writestr(name, data)
    return buffer.getvalue()


def write_folder(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def upload(name, data):
    return Upload(name, lambda: io.BytesIO(data))


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as zip_:
        return {name: zip_.read(name) for name in zip_.namelist()}


def parsed(table):
    return list(csv.DictReader(io.StringIO(table.decode(), newline="")))


def rows(files):
    return parsed(files["eyes.csv"])
