"""A sheet of labels as a clinic keeps it. Nothing in it is guessed, and all of its faults are reported at once."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from tongue_demo.data.sheet_columns import Column, role_of
from tongue_demo.data.sheet_files import Grid, grids
from tongue_demo.data.vocabulary import BLANK, CHOICES, Labels, features_of, key, merge, parse
from tongue_demo.errors import DataError
from tongue_demo.features import FEATURES, SIGN
from tongue_demo.texts import class_name, text

HEADER_WITHIN = 30  # rows
DASH = re.compile(r"[(（]?[-－—–−]+[)）]?")


@dataclass
class Row:
    number: int
    cells: dict[str, str] = field(default_factory=dict)  # photo, person, split and has_tongue, as far as filled
    raters: dict[str, Labels] = field(default_factory=lambda: defaultdict(dict))

    @property
    def labels(self) -> Labels:
        """What most of the raters of each feature say. A tie is unknown."""
        votes = Counter(pair for labels in self.raters.values() for pair in labels.items())
        totals = Counter(feature for feature, _ in votes.elements())
        return {feature: label for (feature, label), count in votes.items() if 2 * count > totals[feature]}


class LabelSheet:
    def __init__(self, path: Path, own_terms: Mapping[str, str] | None = None, needs_people: bool = True) -> None:
        """`own_terms` say what the user's own headers and terms mean; `COLUMN:TERM` holds for one column."""
        self.name, self._own_terms = path.name, dict(own_terms or {})
        self._needs_people = needs_people
        self._by_key = {key(term): meaning for term, meaning in self._own_terms.items()}
        self._faults: dict[str, list[int]] = defaultdict(list)
        grid, header_at = self._find_header(path)
        self.language = "zh" if re.search("[一-鿿]", "".join(grid[header_at])) else "en"
        numbered = [(n, cells) for n, cells in enumerate(grid[header_at + 1 :], header_at + 2) if any(map(key, cells))]
        if not numbered:
            raise DataError(f"{self.name} has a header but no rows.")
        self.rows = [Row(number) for number, _ in numbered]
        self.columns = [
            Column(header.strip(), [cell.strip() for cell in cells], *role_of(header, self._by_key))
            for header, *cells in zip_longest(grid[header_at], *(cells for _, cells in numbered), fillvalue="")
        ]
        self.used = self._choose_columns(header_at + 1)
        for column in self.used:
            self._read(column)
        self.rows = [row for row in self.rows if row.cells or row.labels]
        for row in self.rows:
            if "photo" not in row.cells:
                self.fault(row.number, "no_photo")
            elif (
                needs_people
                and self.has_people
                and "person" not in row.cells
                and row.cells.get("has_tongue") != "absent"
            ):
                self.fault(row.number, "no_person")

    @property
    def has_people(self) -> bool:
        return any("person" in row.cells for row in self.rows)

    def fault(self, row: int, code: str, **details: object) -> None:
        self._faults[text(self.language, f"sheet.{code}", **details)].append(row)

    def raise_faults(self) -> None:
        lines = [
            text(
                self.language, "sheet.place", name=self.name, rows=", ".join(map(str, rows[:8])) + "…" * (len(rows) > 8)
            )
            + fault
            for fault, rows in self._faults.items()
        ]
        if lines:
            raise DataError("\n".join([*lines, self.account()]))

    def account(self) -> str:
        """The columns used and ignored."""
        used = [f"{each.header} → {', '.join(self._filled_by(each)) or each.role}" for each in self.used]
        ignored = [each.header for each in self.columns if each.header and each not in self.used]
        return text(self.language, "sheet.columns", used="; ".join(used), ignored=", ".join(ignored) or "–")

    def _find_header(self, path: Path) -> tuple[Grid, int]:
        """The row with a photo column and the most known headers, which a title above it does not have."""
        candidates = [
            (sum(map(bool, roles)), grid, index)
            for grid in grids(path)
            for index, cells in enumerate(grid[:HEADER_WITHIN])
            if "photo" in (roles := [role_of(cell, self._by_key)[0] for cell in cells])
        ]
        if not candidates:
            raise DataError(
                f'{self.name}: no row is a header with a "photo" column (照片). Name yours: --map HEADER=photo'
            )
        return max(candidates, key=lambda each: each[0])[1:]

    def _choose_columns(self, header_row: int) -> list[Column]:
        # A number is surer than a name, and of two numbers the patient's has fewer values than the visit's.
        people = [each for each in self.columns if each.role in ("person", "name") and each.filled]
        person = min(
            people, key=lambda each: (each.role == "name", -len(each.filled), len(set(each.filled))), default=None
        )
        used = [each for each in self.columns if each is person or each.role not in (None, "ignore", "person", "name")]
        for (role, _), count in Counter((each.role, each.rater) for each in used).items():
            if count > 1:
                self.fault(header_row, "two_columns", role=role)
        for column in (each for each in self.columns if not each.role):
            if not column.header:
                for row, cell in zip(self.rows, column.cells, strict=True):
                    if key(cell) and not column.is_row_number:
                        self.fault(row.number, "no_header")
            elif column.looks_like_labels:
                self.fault(header_row, "unknown_labels", header=column.header, role=column.likely_role or "FEATURE")
            elif (
                self._needs_people and not person and (column.looks_like_identifiers or column.likely_role == "person")
            ):
                self.fault(header_row, "unknown_identifiers", header=column.header)
        return used

    def _read(self, column: Column) -> None:
        role = "person" if column.role == "name" else str(column.role)
        for row, cell in zip(self.rows, column.cells, strict=True):
            if role in ("photo", "person"):
                row.cells |= {role: cell} if key(cell) and key(cell) not in BLANK and not DASH.fullmatch(cell) else {}
            elif (labels := self._parse(column, cell)) is None:
                choices = "; ".join(self._choices(each) for each in ([role] if role in CHOICES else features_of(role)))
                self.fault(row.number, "unsure_term", cell=cell, header=column.header, choices=choices)
            elif not merge(row.raters[column.rater] if features_of(role) else row.cells, labels):
                self.fault(row.number, "contradiction", cell=cell, header=column.header)

    def _parse(self, column: Column, cell: str) -> Labels | None:
        role = str(column.role)
        if DASH.fullmatch(cell):  # beside a plus it is a minus, and otherwise an empty cell
            has_plus = CHOICES.get(role) == SIGN and any("+" in key(each) for each in column.filled)
            return {role: "absent"} if has_plus else {}
        scoped = (re.split("[:：]", term, maxsplit=1) + [meaning] for term, meaning in self._own_terms.items())
        return parse(
            cell,
            role,
            self._by_key
            | {key(each[1]): each[2] for each in scoped if len(each) == 3 and key(each[0]) == key(column.header)},
        )

    def _filled_by(self, column: Column) -> list[str]:
        cells = set(column.filled) if features_of(str(column.role)) else set()
        filled = {feature for cell in cells for feature in self._parse(column, cell) or {}}
        return [feature for feature in FEATURES if feature in filled]

    def _choices(self, role: str) -> str:
        if role not in FEATURES or self.language == "en":
            return ", ".join(CHOICES[role])
        return "、".join(class_name("zh", role, label) for label in FEATURES[role])
