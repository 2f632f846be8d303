"""What each column of a label sheet holds."""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tongue_demo.data.vocabulary import COMPOUNDS, ROLES, features_of, key, parse, simplified

# A rater's name before or after a header: 舌色(医师A), 舌色_2, 医师A舌色.
RATER = r"(?:医师|医生|专家|评分者|评价者|rater|doctor|reader|dr\.?)"
RATED = [
    re.compile(r"(?P<name>.+?)\s*[(（\[【](?P<rater>.+)[)）\]】]"),
    re.compile(rf"(?P<name>.+?)[\s_-]*(?P<rater>{RATER}.*|(?<![a-z])[a-z]|\d|[甲乙丙丁])", re.IGNORECASE),
    re.compile(rf"(?P<rater>{RATER}[\s_-]*[a-z\d甲乙丙丁]|.{{1,3}}?{RATER})[\s_:：-]*(?P<name>.+)", re.IGNORECASE),
]


@dataclass(frozen=True)
class Column:
    header: str
    cells: Sequence[str]
    role: str | None  # a key of the vocabulary's columns; None if the header is unknown
    rater: str = ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if key(cell)]

    @property
    def likely_role(self) -> str | None:
        """For an unknown header: the role that it seems to misspell."""
        return next((ROLES[each] for each in difflib.get_close_matches(key(self.header), ROLES, 1, 0.82)), None)

    @property
    def looks_like_labels(self) -> bool:
        readable = max(sum(bool(parse(cell, role)) for cell in self.filled) for role in (*COMPOUNDS, "fissures"))
        is_named_so = bool(features_of(self.likely_role or "") or re.search("[舌苔]", self.header))
        return bool(self.filled) and (is_named_so or (2 * readable >= len(self.filled) and not self.is_row_number))

    @property
    def looks_like_identifiers(self) -> bool:
        """Short values that repeat, but more of them than a sex or a group would have."""
        distinct = len(set(map(key, self.filled)))
        is_full = len(self.filled) > 0.8 * len(self.cells)
        return (
            is_full and len(self.filled) > distinct >= max(3, len(self.filled) / 20) and max(map(len, self.filled)) < 40
        )

    @property
    def is_row_number(self) -> bool:
        return self.filled in ([str(first + n) for n in range(len(self.cells))] for first in (0, 1))


def role_of(header: str, own_terms: Mapping[str, str]) -> tuple[str | None, str]:
    """The role, and the rater if the header names one."""
    header = own_terms.get(key(header), header).strip()
    if key(header) in ("忽略", *ROLES):
        return ROLES.get(key(header), "ignore"), ""
    for match in filter(None, (pattern.fullmatch(simplified(header)) for pattern in RATED)):
        role = ROLES.get(key(own_terms.get(key(match["name"]), match["name"])))
        if role:
            return role, match["rater"].strip() if features_of(role) else ""
    return None, ""
