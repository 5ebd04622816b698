"""CSV that is safe to open in a spreadsheet, and CSV as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from collarette.core.errors import InputError
from collarette.core.text import decode

_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_DELIMITERS = ",;\t|"
_TITLE_ROWS = 30
_LONGEST_LINE = 1_000_000


def write(rows: Iterable[Iterable[object]]) -> bytes:
    """Rows as UTF-8. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue().encode()


def unescape(cell: str) -> str:
    """The text that `write` was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def read(data: bytes, name: str, needs: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The line number and cells of each row below the header that has the columns in `needs`.

    The header may follow a title, in any letter case, with any usual delimiter.
    """
    text = decode(data, name).encode()  # as a stream of `str`, it would take four bytes a letter
    try:
        for delimiter in _DELIMITERS:
            rows = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True)
            for _, row in zip(range(_TITLE_ROWS), rows, strict=False):
                header = [cell.strip().lower() for cell in row]
                if set(needs) <= set(header):
                    yield from ((rows.line_num, cells) for cells in _cells(rows, header, needs))
                    return
    except (csv.Error, ValueError) as error:
        raise InputError(f"{name}, line {rows.line_num}: {error}", name) from error
    raise InputError(f"{name} needs a header row with the columns {' and '.join(needs)}", name)


def _lines(text: bytes) -> Iterator[str]:
    file = io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")
    while line := file.readline(_LONGEST_LINE + 1):
        if len(line) > _LONGEST_LINE:
            raise ValueError(f"the next line is longer than {_LONGEST_LINE:,} characters")
        yield line


def _cells(
    rows: Iterator[list[str]], header: list[str], needs: Sequence[str]
) -> Iterator[dict[str, str]]:
    if any(header.count(column) > 1 for column in needs):
        raise ValueError("the header names a column twice")
    for row in filter(any, rows):
        if any("\n" in cell for cell in _needed(row, header, needs)):
            raise ValueError("a quotation mark is not closed")
        if any(cell.strip() for cell in row[len(header) :]):
            raise ValueError("the row has more cells than the header")
        cells = [unescape(cell.strip()) for cell in row] + [""] * (len(header) - len(row))
        if any(cells):
            yield dict(zip(header, cells, strict=False))


def _needed(row: list[str], header: list[str], needs: Sequence[str]) -> Iterator[str]:
    return (cell.strip() for column, cell in zip(header, row, strict=False) if column in needs)


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return f"{value:.7g}" if isinstance(value, float) else value
