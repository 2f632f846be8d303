"""`tongue-demo analyze`: photos and folders in, a table and optional files out."""

import csv
import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from tongue_demo.data.photo_files import photos_under
from tongue_demo.errors import DataError, PhotoError
from tongue_demo.features import FEATURES
from tongue_demo.parallel import each_in_order
from tongue_demo.pipeline.analyzer import Analyzer
from tongue_demo.pipeline.result import Analysis
from tongue_demo.render.html import report
from tongue_demo.texts import text

TABLE, LINES = "results.csv", "results.jsonl"
EXTRAS = {"masks": ".png", "cutouts": ".png", "reports": ".html"}
COLUMNS = [
    "photo",
    "error",
    *(feature + suffix for feature in FEATURES for suffix in ("", "_confidence", "_uncertain")),
    *("warnings", "left", "top", "right", "bottom", "coated_share", "length_to_width"),
    *("label_sources", "weights_version", "output_name"),
]


@dataclass(frozen=True)
class Outcome:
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


def collect_photos(inputs: Sequence[Path], out: Path | None) -> list[Path]:
    """Each named file, and each photo under each named folder, once. Earlier output in `out` is no input."""
    ours = {out.resolve() / name for name in EXTRAS} if out else set()
    photos: dict[Path, Path] = {}
    for given in inputs:
        found = (
            [path for path in photos_under(given) if path.resolve().parent not in ours] if given.is_dir() else [given]
        )
        if not found:
            raise DataError(f"There are no photos in {given}.")
        for path in found:
            photos.setdefault(path.resolve(), path)
    return list(photos.values())


def claim_output(out: Path, extras: Collection[str], overwrite: bool) -> None:
    earlier = [path for path in (out / TABLE, out / LINES) if path.exists()]
    earlier += [path for kind, suffix in EXTRAS.items() for path in (out / kind).glob(f"photo{'[0-9]' * 5}*-*{suffix}")]
    if earlier and not overwrite:
        raise DataError(f"{earlier[0]} already exists. Choose another --out, or add --overwrite.")
    for path in earlier:  # all of it, or an old mask could pass for a new row's
        path.unlink()
    out.mkdir(parents=True, exist_ok=True)
    for name in extras:
        (out / name).mkdir(exist_ok=True)


def analyze_photos(
    analyzer: Analyzer,
    photos: Sequence[Path],
    out: Path | None,
    extras: Collection[str] = (),
    lines: bool = False,
    language: str = "en",
) -> Iterator[Outcome]:
    """Yield each photo's outcome once its row is safely on disk."""

    def work(numbered: tuple[int, Path]) -> Outcome:
        number, path = numbered
        printable = str(path).encode("utf-8", "backslashreplace").decode()
        name = f"photo{number:05}-" + "".join(each if each.isalnum() else "_" for each in path.stem[:50])
        try:
            result = analyzer.analyze(path)
        except PhotoError as error:
            return Outcome(printable, name, error=error.message(language))
        for kind in extras if out else ():
            _write_extra(kind, result, Path(out or "", kind, name + EXTRAS[kind]), Path(printable).name, language)
        return Outcome(printable, name, result)

    with ExitStack() as stack:
        outcomes = stack.enter_context(closing(each_in_order(work, list(enumerate(photos, 1)), "reading")))
        if not out:
            yield from outcomes
            return
        # The byte-order mark tells Excel that the text is UTF-8.
        file = stack.enter_context((out / TABLE).open("w", 1, "utf-8-sig", newline=""))
        table = csv.DictWriter(file, COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
        table.writeheader()
        json_lines = stack.enter_context((out / LINES).open("w", 1, "utf-8")) if lines else None
        for outcome in outcomes:
            table.writerow(outcome.to_row())
            if json_lines:
                json_lines.write(json.dumps(outcome.to_dict()) + "\n")
            yield outcome


def _write_extra(kind: str, result: Analysis, path: Path, title: str, language: str) -> None:
    if kind == "reports":
        path.write_text(report(result, language, title), "utf-8")
    else:
        Image.fromarray(result.cutout if kind == "cutouts" else result.mask.astype(np.uint8) * 255).save(
            path, compress_level=3
        )
