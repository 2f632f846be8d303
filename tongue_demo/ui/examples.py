"""The photos that a visitor can click, and the guide's pictures."""

from dataclasses import dataclass
from pathlib import Path

from tongue_demo.data.examples import PACKAGE, SYNTHETIC
from tongue_demo.data.photo_files import photos_under
from tongue_demo.errors import DataError, UnreadablePhoto
from tongue_demo.photo.reading import read_photo
from tongue_demo.render.pictures import data_uri

GUIDE = PACKAGE / "ui" / "guide"
MOST_EXAMPLES = 60


@dataclass(frozen=True)
class Examples:
    paths: list[Path]
    thumbnails: list[str]
    synthetic: bool


def load_examples(folder: Path | None) -> Examples:
    paths = photos_under(folder or SYNTHETIC)
    if not 0 < len(paths) <= MOST_EXAMPLES:
        raise DataError(f"An examples folder needs 1 to {MOST_EXAMPLES} photos, and {folder} has {len(paths)}.")
    return Examples(paths, [_thumbnail(path, 160) for path in paths], synthetic=folder is None)


def guide_pictures() -> dict[str, str]:
    """By `feature-class`."""
    return {path.stem: _thumbnail(path, 224) for path in photos_under(GUIDE)}


def _thumbnail(path: Path, longest: int) -> str:
    try:
        return data_uri(read_photo(path).overview(longest), quality=75)
    except UnreadablePhoto as error:
        raise DataError(f"{path}: {error}") from error
