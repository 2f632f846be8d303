"""Matching names in a sheet, and mask files, with the photos of a folder."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath

MASK_SUFFIXES = (".json", ".png")  # a labelme file comes first, since it is the one that people correct


def name_key(name: str) -> str:
    """Also without leading zeros, which a spreadsheet drops from a number."""
    plain = " ".join(unicodedata.normalize("NFKC", name).split()).replace("\\", "/").removeprefix("./").casefold()
    return re.sub(r"^0+(?=\d+$)|(?<=\d)\.0$", "", plain)


def by_name(folder: Path, paths: Iterable[Path]) -> dict[str, list[Path]]:
    """Each photo under its path and every tail of it, with and without the extension."""
    names = defaultdict(list)
    for path in paths:
        for key in {name_key(each) for each in _names(path.relative_to(folder))}:
            names[key].append(path)
    # A whole path is never ambiguous, though it may also be the tail of another.
    return {
        key: [p for p in found if name_key(p.relative_to(folder).as_posix()) == key] or found
        for key, found in names.items()
    }


def pairing_names(photos: Sequence[PurePath]) -> list[str]:
    """For files that go with these relative paths: each without its extension, unless that is another's name."""
    stems = Counter(path.with_suffix("").as_posix().casefold() for path in photos)
    whole = {path.as_posix().casefold() for path in photos}
    return [
        stem if stems[stem.casefold()] == 1 and stem.casefold() not in whole else path.as_posix()
        for path, stem in ((path, path.with_suffix("").as_posix()) for path in photos)
    ]


def masks_for(photos: Sequence[PurePath], folder: Path) -> list[Path | None]:
    """Each photo's file in `folder`, under its relative path or a tail of it that no other photo shares."""
    claims = Counter(name for path in photos for name in set(_names(path)))
    found = []
    for path, own in zip(photos, pairing_names(photos), strict=True):
        names = [own, *(name for name in _names(path) if claims[name] == 1)]
        files = (folder / (name + suffix) for suffix in MASK_SUFFIXES for name in names)
        found.append(next((file for file in files if file.is_file()), None))
    return found


def _names(path: PurePath) -> list[str]:
    tails = (PurePath(*path.parts[skip:]) for skip in range(len(path.parts)))
    return [each.as_posix() for tail in tails for each in (tail, tail.with_suffix(""))]
