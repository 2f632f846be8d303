"""Reading many photos into an output folder, which loses its earlier run only to a sound new one."""

import codecs
import json
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from tongue_demo.data.output_folder import EXTRAS, LINES, TABLE, UNFINISHED, OutputFolder, csv_line
from tongue_demo.data.pairing import masks_for, pairing_names
from tongue_demo.data.photo_files import Listing, Skip
from tongue_demo.errors import DataError, PhotoError
from tongue_demo.parallel import each_in_order
from tongue_demo.photo.labelme import as_labelme
from tongue_demo.photo.reading import Photo, read_photo
from tongue_demo.pipeline.result import Analysis
from tongue_demo.render.pictures import encoded
from tongue_demo.render.report import report
from tongue_demo.render.table_row import COLUMNS, PhotoOutcome, printable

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
    analyze: Callable[..., Analysis]
    listing: Listing
    out: OutputFolder
    extras: Sequence[str] = ()
    json_lines: bool = False
    language: str = "en"
    outlines: Path | None = None  # a folder of masks or labelme files to read the photos with

    def outcomes(self) -> Iterator[tuple[PhotoOutcome, dict[Path, bytes]]]:
        """Each photo's outcome and extra files."""
        masks = masks_for(self._relative, self.outlines) if self.outlines else [None] * len(self._relative)
        if self.outlines:
            log.info("%d of %d photos have an outline in %s.", sum(map(bool, masks)), len(masks), self.outlines)
            if not any(masks):
                raise DataError(f"No mask or labelme file in {self.outlines} has the name of one of these photos.")
        jobs = list(zip(self.listing.photos, pairing_names(self._relative), masks, strict=True))
        return each_in_order(lambda job: self._read_one(*job), jobs, "reading")

    def write(self, overwrite: bool) -> Iterator[PhotoOutcome]:
        """Yield each photo's outcome once its row is safely on disk."""
        out = self.out
        with out.locked():
            self._check(out, overwrite)
            replaces = bool(out.tables() or out.unchanged())
            target = OutputFolder(out.path / UNFINISHED) if replaces else out
            outcomes = self.outcomes()
            target.clear()
            done = refused = 0
            try:
                # The byte-order mark tells Excel that the text is UTF-8.
                target.append({TABLE: codecs.BOM_UTF8 + csv_line(COLUMNS)}, {})
                for outcome, files in outcomes:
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
        wanted = {out.path / _extra_name(kind, name) for name in pairing_names(self._relative) for kind in self.extras}
        for path in sorted(wanted.difference(ours)):
            if os.path.lexists(path):
                raise DataError(
                    f"{path} was not written by tongue-demo, or was changed. Move it, or choose another --out."
                )

    @cached_property
    def _relative(self) -> list[Path]:
        """Each photo's path from the deepest folder that holds every input."""
        photos = [Path(os.path.abspath(path)) for path in self.listing.photos]
        folders = [*(Path(os.path.abspath(each)) for each in self.listing.folders), *(path.parent for path in photos)]
        if len({each.anchor for each in folders}) > 1:  # on several drives
            return [Path(path.drive.strip(":\\"), *path.parts[1:]) for path in photos]
        root = os.path.commonpath(folders)
        return [path.relative_to(root) for path in photos]

    def _read_one(self, path: Path, name: str, mask: Path | None) -> tuple[PhotoOutcome, dict[Path, bytes]]:
        shown = printable(str(path))
        try:
            photo = read_photo(path)
            result = self.analyze(photo, mask=mask)
        except PhotoError as error:
            return PhotoOutcome(shown, name, error=error.message(self.language)), {}
        except DataError as error:  # its mask
            return PhotoOutcome(shown, name, error=f"Its outline cannot be used. {error}"), {}
        names = {kind: _extra_name(kind, name) for kind in self.extras}
        files = {file: self._extra(kind, result, photo, path, self.out.path / file) for kind, file in names.items()}
        _ = result.measurements  # worked out here, on this photo's own thread
        return PhotoOutcome(shown, name, result), files

    def _rows(self, outcome: PhotoOutcome) -> dict[str, bytes]:
        row = outcome.to_row(self.language)
        rows = {TABLE: csv_line(row.get(column, "") for column in COLUMNS)}
        return rows | ({LINES: json.dumps(outcome.to_dict()).encode() + b"\n"} if self.json_lines else {})

    def _extra(self, kind: str, result: Analysis, photo: Photo, source: Path, target: Path) -> bytes:
        title = printable(source.name)
        if kind == "reports":
            return report(result, photo, self.language, title).encode()
        if kind == "labelme":
            is_near = source.absolute().anchor == target.absolute().anchor
            return as_labelme(
                result.photo_mask(), os.path.relpath(source, target.parent) if is_near else str(source.absolute())
            )
        if kind == "figures":
            from tongue_demo.render.print_figure import print_figure  # imports matplotlib

            return print_figure(result, photo, self.language)
        return encoded(
            result.cutout if kind == "cutouts" else result.photo_mask().view(np.uint8) * np.uint8(255), ".png"
        )


def _extra_name(kind: str, name: str) -> Path:
    return Path(kind, name + EXTRAS[kind])
