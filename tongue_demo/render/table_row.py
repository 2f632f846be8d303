"""One photo's outcome as a row of results.csv, or a line of results.jsonl."""

from dataclasses import dataclass
from typing import Any

from tongue_demo.features import FEATURES
from tongue_demo.pipeline.result import Analysis
from tongue_demo.texts import text

COLUMNS = [
    "photo",
    "error",
    *(feature + suffix for feature in FEATURES for suffix in ("", "_confidence", "_uncertain")),
    *("warnings", "left", "top", "right", "bottom", "coated_share", "length_to_width"),
    *("label_sources", "weights_version", "output_name"),
]


@dataclass(frozen=True)
class PhotoOutcome:
    photo: str
    output_name: str  # unique in the run, whatever the photo's own name
    result: Analysis | None = None
    error: str = ""

    def to_dict(self) -> dict[str, Any]:
        return {"photo": self.photo, "error": self.error or None, **(self.result.to_dict() if self.result else {})}

    def to_row(self) -> dict[str, Any]:
        # A path that starts with ./ is the same path, but neither a formula, a number nor a date to a spreadsheet.
        is_text = self.photo[:1].isalpha() or self.photo.startswith(("/", "\\", "./", "../", "..\\"))
        row: dict[str, Any] = {"photo": self.photo if is_text else f"./{self.photo}", "error": self.error}
        if not (result := self.result):
            return row
        sources: dict[str, list[str]] = {}
        for feature, reading in result.readings.items():
            row |= {
                feature: reading.label,
                f"{feature}_confidence": round(reading.confidence, 3),
                f"{feature}_uncertain": reading.uncertain,
            }
            sources.setdefault(text("en", f"label_sources.{reading.label_source}"), []).append(feature)
        return row | {
            "warnings": " ".join(result.warnings),
            **dict(zip(("left", "top", "right", "bottom"), result.box, strict=True)),
            **{name: result.measurements[name] for name in ("coated_share", "length_to_width")},
            "label_sources": " | ".join(f"{source}: {' '.join(features)}" for source, features in sources.items()),
            "weights_version": f"v{result.weights_version}",
            "output_name": self.output_name,
        }
