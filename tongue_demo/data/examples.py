"""The photos that a visitor can click: the synthetic ones, or a teacher's own with their label sheet."""

import hashlib
import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from tongue_demo.data.folders import account, own_photos, rows_by_photo, sheet_in
from tongue_demo.data.label_sheet import LabelSheet
from tongue_demo.data.photo_files import Skip
from tongue_demo.errors import DataError, UnreadablePhoto
from tongue_demo.parallel import each_in_order
from tongue_demo.photo.decoding import file_bytes
from tongue_demo.photo.reading import read_photo
from tongue_demo.render.pictures import encoded

log = logging.getLogger(__name__)
PACKAGE = Path(__file__).parent.parent
# A wheel carries the repository's examples inside the package.
SYNTHETIC = PACKAGE / "examples" if (PACKAGE / "examples").is_dir() else PACKAGE.parent / "examples"
KEYS = "made_to_show.json"
MOST_EXAMPLES = 1000
THUMBNAIL = 200


@dataclass(frozen=True)
class Example:
    id: str  # a digest of its content, so that no link or cached thumbnail can come to mean another photo
    path: Path
    name: str
    labels: Mapping[str, str]  # the teacher's, or what it was made to show
    is_synthetic: bool
    thumbnail: bytes = field(default=b"", repr=False)

    def content(self) -> bytes:
        content = file_bytes(self.path)
        if _digest(content) != self.id:
            raise UnreadablePhoto("example_changed")
        return content


def synthetic_examples(folder: str = ".") -> list[Example]:
    """Those beside the program, or those in its `guide` or `practice` folder."""
    keys = json.loads((SYNTHETIC / KEYS).read_bytes())
    paths = {SYNTHETIC / name: labels for name, labels in keys.items() if Path(name).parent == Path(folder)}
    return [Example(_digest(path.read_bytes()), path, path.stem, labels, True) for path, labels in paths.items()]


def own_examples(folder: Path, own_terms: Mapping[str, str] | None = None) -> list[Example]:
    """Files that cannot be read are listed and left out."""
    sheet_path, listing = sheet_in(folder), own_photos(folder)
    if len(listing.photos) > MOST_EXAMPLES:
        raise DataError(f"An examples folder may hold {MOST_EXAMPLES} photos, and {folder} has {len(listing.photos)}.")
    labels = {}
    if sheet_path:
        listing.skipped[Skip.OTHER] = [path for path in listing.skipped[Skip.OTHER] if path != sheet_path]
        sheet = LabelSheet(sheet_path, own_terms, needs_people=False)
        labels = {path: row.labels for path, row in rows_by_photo(sheet, folder, listing.photos).items()}
        sheet.raise_faults()
        log.info("%s", account(sheet))

    def load(path: Path) -> Example | str:
        try:
            content = file_bytes(path)
            thumbnail = encoded(read_photo(content).overview(THUMBNAIL), quality=75)
        except UnreadablePhoto as error:
            return f"Skipped {path}: {error}"
        name = path.relative_to(folder).with_suffix("").as_posix().encode("utf-8", "replace").decode()
        return Example(_digest(content), path, name, labels.get(path, {}), False, thumbnail)

    examples: dict[str, Example] = {}
    for each in list(each_in_order(load, listing.photos, "loading examples")):
        if isinstance(each, str):
            log.warning("%s", each)
        elif (first := examples.setdefault(each.id, each)) is not each:
            log.warning("Skipped %s: it is a copy of %s.", each.path, first.path)
            examples[each.id] = replace(first, labels={**each.labels, **first.labels})
    for line in listing.summary():
        log.warning("%s", line)
    if not examples:
        raise DataError(f"There is no photo in {folder} that can be read.")
    return list(examples.values())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]
