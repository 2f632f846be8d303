"""One photo's outcome as a row of results.csv, or a line of results.jsonl."""

from dataclasses import dataclass
from typing import Any

from tongue_demo.features import FEATURES, GRADE_HEADS, MARKS
from tongue_demo.pipeline.result import Analysis
from tongue_demo.texts import class_name, text

REGIONS = ("body", "coating", "tip", "sides", "centre", "root")
COLUMNS = [
    "photo",
    "error",
    *(feature + suffix for feature in FEATURES for suffix in ("", "_confidence", "_uncertain")),
    *("warnings", "left", "top", "right", "bottom", "coated_share", "length_to_width"),
    *("label_sources", "weights_version", "output_name", "summary"),
    *GRADE_HEADS.values(),
    *(f"{mark}_{measure}" for mark in MARKS for measure in ("count", "share")),
    *(f"{region}_{axis}" for region in REGIONS for axis in "Lab"),
]


@dataclass(frozen=True)
class PhotoOutcome:
    photo: str
    output_name: str  # of its extra files, unique in the run
    result: Analysis | None = None
    error: str = ""

    def to_dict(self) -> dict[str, Any]:
        return {"photo": self.photo, "error": self.error or None, **(self.result.to_dict() if self.result else {})}

    def to_row(self, language: str = "en") -> dict[str, Any]:
        """In English the labels are the keys that programs use; in Chinese they are the page's words."""
        row: dict[str, Any] = {"photo": as_text(self.photo), "error": self.error}
        if not (result := self.result):
            return row
        sources: dict[str, list[str]] = {}
        for feature, reading in result.readings.items():
            row |= {
                feature: reading.label if language == "en" else class_name(language, feature, reading.label),
                f"{feature}_confidence": round(reading.confidence, 3),
                f"{feature}_uncertain": reading.uncertain,
                f"{feature}_grade": text(language, f"grades.{reading.grade}") if reading.grade else "",
            }
            sources.setdefault(text(language, f"label_sources.{reading.label_source}"), []).append(feature)
        for name, mark in result.marks.items():
            row |= {f"{name}_count": mark.count, f"{name}_share": mark.share}
        for region, colour in result.measurements["colors"].items():
            row |= {
                f"{region}_{axis}": value for axis, value in zip("Lab", colour["lab"] if colour else (), strict=False)
            }
        return row | {
            "warnings": " ".join(text(language, f"warnings.{code}") for code in result.warning_codes),
            **dict(zip(("left", "top", "right", "bottom"), result.box, strict=True)),
            **{name: result.measurements[name] for name in ("coated_share", "length_to_width")},
            "label_sources": " | ".join(f"{source}: {' '.join(features)}" for source, features in sources.items()),
            "weights_version": f"v{result.weights_version}",
            "output_name": as_text(self.output_name),
            "summary": result.summary(language),
        }


def printable(path: str) -> str:
    """A file name may hold bytes that are not UTF-8."""
    return path.encode("utf-8", "backslashreplace").decode()


def as_text(path: str) -> str:
    """After ./ it is the same path, but neither a formula, a number nor a date to a spreadsheet."""
    path = printable(path)
    is_text = not path or path[0].isalpha() or path.startswith(("/", "\\", "./", "../", "..\\"))
    return path if is_text else f"./{path}"
