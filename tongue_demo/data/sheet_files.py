"""The cells of a spreadsheet or a CSV file."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from tongue_demo.errors import DataError

WORKBOOKS, TEXTS = (".xlsx", ".xls", ".ods"), (".csv", ".tsv")
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "cp1252"]  # what Excel saves in Chinese and in English

Grid = list[list[str]]


def grids(path: Path) -> Iterator[Grid]:
    """Each table that the file may hold: one per worksheet, or per encoding and delimiter, the likeliest first."""
    try:
        if path.suffix.lower() in WORKBOOKS:
            with CalamineWorkbook.from_path(path) as book:
                # Merged cells come unasked up to calamine 0.12, and its releases for Python 3.10 cannot be asked.
                yield from (_cells(book.get_sheet_by_name(name)) for name in book.sheet_names)
            return
        for content in map(str, charset_normalizer.from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=1)):
            for delimiter in ",;\t|":
                yield list(csv.reader(io.StringIO(content, newline=""), delimiter=delimiter, skipinitialspace=True))
    except (CalamineError, csv.Error) as error:
        raise DataError(f"{path.name} cannot be read: {error}.") from error


def _cells(sheet: CalamineSheet) -> Grid:
    """Merged cells, as one patient's number over several rows, are repeated."""
    rows = sheet.to_python(skip_empty_area=False)
    cells = [
        [str(int(each) if isinstance(each, float) and each.is_integer() else each) for each in row] for row in rows
    ]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in cells[top + 1 : bottom + 1]:
            row[left : left + 1] = cells[top][left : left + 1]
    return cells
