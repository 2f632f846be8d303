"""A table of labels as people save it from a spreadsheet."""

import csv
import difflib
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from tongue_demo.errors import DataError
from tongue_demo.features import FEATURES, SIGN
from tongue_demo.texts import LANGUAGES, text

COLUMNS = {
    "photo": ("image", "file", "file_name", "照片", "图片", "文件名"),
    "person": ("patient", "subject", "person_id", "patient_id", "subject_id", "患者", "姓名"),
    "split": ("划分",),
    "has_tongue": (),
}
YES, NO = ("yes", "y", "true", "1", "1.0", "是"), ("no", "n", "false", "0", "0.0", "none", "否")
BLANK = ("", "-", "?", "na", "n/a", "#n/a", "nan", "null", "unknown", "未知")
SYNONYMS = {
    "present": YES,
    "absent": NO,
    "val": ("valid", "validation", "验证"),
    "train": ("training", "训练"),
    "test": ("测试",),
}
CHOICES = FEATURES | {"split": ("train", "val", "test"), "has_tongue": SIGN}


@dataclass(frozen=True)
class Row:
    place: str  # for messages
    cells: dict[str, str]  # the filled ones, by column and in our own names


def read_label_sheet(path: Path) -> list[Row]:
    lines = _lines(path)
    header_at = next(index for index, cells in enumerate(lines) if _is_header(cells))
    columns = [_column(cell, f"{path.name}, row {header_at + 1}") for cell in lines[header_at]]
    if repeated := next((column for column in columns if column and columns.count(column) > 1), None):
        raise DataError(f"{path.name}, row {header_at + 1}: there are two columns for {repeated}.")
    rows = []
    for number, cells in enumerate(lines[header_at + 1 :], header_at + 2):
        place = f"{path.name}, row {number}"
        if any(cell.strip() for cell in cells[len(columns) :]):
            raise DataError(f"{place}: it has more cells than the header has columns.")
        filled = {
            column: cell.strip()
            for column, cell in zip(columns, cells, strict=False)
            if column and cell.strip() not in ("", "-")
        }
        if filled and "photo" not in filled:
            raise DataError(f"{place}: the photo's name is missing.")
        if filled:
            values = {column: _value(column, cell, place) for column, cell in filled.items()}
            rows.append(Row(place, {column: value for column, value in values.items() if value}))
    if not rows:
        raise DataError(f"{path.name} has a header but no rows.")
    return rows


def _lines(path: Path) -> list[list[str]]:
    try:
        content = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        row = error.object.count(b"\n", 0, error.start) + 1
        raise DataError(f'{path.name}, row {row}: the text is not UTF-8. Save the table as "CSV UTF-8".') from error
    for delimiter in ",;\t|":  # the right one is the one that sets the photo column apart
        reader = csv.reader(io.StringIO(content, newline=""), delimiter=delimiter, skipinitialspace=True)
        try:
            lines = list(reader)
        except csv.Error as error:
            raise DataError(f"{path.name}, row {reader.line_num}: {error}.") from error
        if any(map(_is_header, lines)):
            return lines
    raise DataError(f'{path.name}: no row is a header with a "photo" column.')


def _is_header(cells: list[str]) -> bool:
    return any(COLUMN_NAMES.get(_key(cell)) == "photo" for cell in cells)


def _key(name: str) -> str:
    """The same for spellings that differ in case, width, spacing, or British and American form."""
    plain = re.sub(r"[\s_\-\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())
    return plain.replace("colour", "color").replace("grey", "gray")


def _column(cell: str, place: str) -> str | None:
    """None for a column that is none of ours, such as notes."""
    if _key(cell) not in COLUMN_NAMES and (near := difflib.get_close_matches(_key(cell), COLUMN_NAMES, 1, 0.82)):
        raise DataError(
            f'{place}: the column "{cell.strip()}" is unknown. Is it {COLUMN_NAMES[near[0]]}? Rename it either way.'
        )
    return COLUMN_NAMES.get(_key(cell))


def _value(column: str, cell: str, place: str) -> str | None:
    if column not in CHOICES:
        return cell
    if _key(cell) in BLANK:
        return None
    for choice in CHOICES[column]:
        names = [choice, *SYNONYMS.get(choice, ())]
        if column in FEATURES:
            for language in LANGUAGES:
                names += [text(language, f"features.{column}.classes.{choice}.name")]
            names += [
                names[-1] + "舌",
                names[-1] + "苔",
                text("en", f"features.{column}.classes.{choice}.term").split()[0],
            ]
        if _key(cell) in map(_key, names):
            return choice
    raise DataError(f'{place}: "{cell}" is not a class of {column}. Use one of: {", ".join(CHOICES[column])}.')


COLUMN_NAMES = {_key(name): column for column, names in COLUMNS.items() for name in (column, *names)} | {
    _key(name): feature
    for feature in FEATURES
    for name in (feature, *(text(language, f"features.{feature}.name") for language in LANGUAGES))
}
