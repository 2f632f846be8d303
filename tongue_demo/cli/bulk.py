"""Reading many photos into an output folder, which loses its earlier run only to a sound new one."""

import codecs
import io
import json
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from tongue_demo.data.output_folder import EXTRAS, LINES, TABLE, UNFINISHED, OutputFolder, csv_line
from tongue_demo.data.photo_files import Listing, Skip
from tongue_demo.errors import DataError, PhotoError
from tongue_demo.parallel import each_in_order
from tongue_demo.pipeline.result import Analysis
from tongue_demo.render.html import report
from tongue_demo.render.table_row import COLUMNS, PhotoOutcome

log = logging.getLogger(__name__)


def list_photos(inputs: Sequence[Path]) -> Listing:
    listing = Listing(lambda folder: OutputFolder(folder).contents())
    for path in inputs:
        listing.add(path)
    for line in listing.summary():
        log.warning("%s", line)
    if not listing.photos:
        raise DataError(f"There are no photos in {', '.join(map(str, inputs))}.")
    return listing


@dataclass
class BulkRun:
    read: Callable[[Path], Analysis]
    listing: Listing
    extras: Sequence[str] = ()
    json_lines: bool = False
    language: str = "en"

    def outcomes(self) -> Iterator[tuple[PhotoOutcome, dict[Path, bytes]]]:
        """Each photo's outcome and extra files."""
        return each_in_order(self._read_one, list(self._names().items()), "reading")

    def into(self, out: OutputFolder, overwrite: bool) -> Iterator[PhotoOutcome]:
        """Yield each photo's outcome once its row is safely on disk."""
        with out.locked():
            self._check(out, overwrite)
            replaces = bool(out.tables() or out.unchanged())
            target = OutputFolder(out.path / UNFINISHED) if replaces else out
            target.clear()
            done = refused = 0
            try:
                # The byte-order mark tells Excel that the text is UTF-8.
                target.append({TABLE: codecs.BOM_UTF8 + csv_line(COLUMNS)}, {})
                for outcome, files in self.outcomes():
                    target.append(self._rows(outcome), files)
                    done, refused = done + 1, refused + bool(outcome.error)
                    yield outcome
                if replaces and refused == done:
                    raise DataError(f"No photo could be read, so the earlier results in {out.path} are kept.")
                if replaces:
                    out.replace_with(target)
                    target = out
            finally:
                total = len(self.listing.photos)
                log.info(
                    "%d of %d photos are in %s, %d of them with an error.", done, total, target.path / TABLE, refused
                )

    def _check(self, out: OutputFolder, overwrite: bool) -> None:
        """Refuse, before anything is read, a run that would lose something."""
        ours = out.unchanged()
        if earlier := out.tables() + ours:
            if not overwrite:
                raise DataError(f"{earlier[0]} already exists. Choose another --out, or add --overwrite.")
            missing = [path for path in self.listing.photos if not os.path.isfile(path)]
            for path in missing + self.listing.skipped[Skip.UNREADABLE]:
                raise DataError(
                    f"{path} was not found or cannot be read, so the earlier results in {out.path} are kept."
                )
            doomed = {os.path.realpath(path) for path in [*ours, *OutputFolder(out.path / UNFINISHED).recorded()]}
            for path in self.listing.photos:
                if os.path.realpath(path) in doomed:
                    raise DataError(f"{path} is part of the output that this run would replace. Choose another --out.")
        wanted = {out.path / _extra_name(kind, name) for name in self._names().values() for kind in self.extras}
        for path in sorted(wanted.difference(ours)):
            if os.path.lexists(path):
                raise DataError(
                    f"{path} was not written by tongue-demo, or was changed. Move it, or choose another --out."
                )

    def _names(self) -> dict[Path, str]:
        """For each photo's extra files: unique in the run, whatever the photo's own name."""
        return {
            path: f"photo{number:05}-" + "".join(each if each.isalnum() else "_" for each in path.stem[:50])
            for number, path in enumerate(self.listing.photos, 1)
        }

    def _read_one(self, named: tuple[Path, str]) -> tuple[PhotoOutcome, dict[Path, bytes]]:
        path, name = named
        printable = str(path).encode("utf-8", "backslashreplace").decode()
        try:
            result = self.read(path)
        except PhotoError as error:
            return PhotoOutcome(printable, name, error=error.message(self.language)), {}
        files = {_extra_name(kind, name): self._extra(kind, result, Path(printable).name) for kind in self.extras}
        return PhotoOutcome(printable, name, result), files

    def _rows(self, outcome: PhotoOutcome) -> dict[str, bytes]:
        row = outcome.to_row()
        rows = {TABLE: csv_line(row.get(column, "") for column in COLUMNS)}
        return rows | ({LINES: json.dumps(outcome.to_dict()).encode() + b"\n"} if self.json_lines else {})

    def _extra(self, kind: str, result: Analysis, title: str) -> bytes:
        if kind == "reports":
            return report(result, self.language, title).encode()
        png = io.BytesIO()
        Image.fromarray(result.cutout if kind == "cutouts" else result.mask.astype(np.uint8) * 255).save(
            png, "PNG", compress_level=3
        )
        return png.getvalue()


def _extra_name(kind: str, name: str) -> Path:
    return Path(kind, name + EXTRAS[kind])
