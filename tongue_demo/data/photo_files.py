"""Finding the photos in a folder."""

from pathlib import Path

from tongue_demo.photo.limits import SUFFIXES


def photos_under(folder: Path) -> list[Path]:
    """Files with a photo's extension at any depth, except hidden ones such as macOS's `._` companions."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES
        and not path.is_dir()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
