"""Finding the photos in a folder, and accounting for everything that is passed over."""

import os
import re
import stat
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from tongue_demo.photo.limits import SUFFIXES, UNSUPPORTED_SUFFIXES


class Skip(Enum):
    UNREADABLE = "folders that cannot be read"
    BROKEN_LINK = "links that lead nowhere"
    UNSUPPORTED = "photos in a format that cannot be read (export them as JPEG)"
    REPEATED = "repeats, named or linked twice"
    OUTPUT = "files of earlier output"
    HIDDEN = "hidden files and folders"
    OTHER = "files without a photo's extension"


LOSSES = (Skip.UNREADABLE, Skip.BROKEN_LINK, Skip.UNSUPPORTED)  # those that may leave out a photo


@dataclass
class Listing:
    """`output_in` gives the files that the product wrote under a folder, which are no photos."""

    output_in: Callable[[Path], Collection[Path]] = lambda _: ()
    photos: list[Path] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)  # those that were added
    skipped: dict[Skip, list[Path]] = field(default_factory=lambda: defaultdict(list))
    _seen: set[str] = field(default_factory=set)

    def add(self, path: Path) -> None:
        """A file whatever its name, or the photos at any depth of a folder. Each link is followed once."""
        if not os.path.isdir(path):
            self.photos += [path] * self._is_new(path)
            return
        self.folders.append(path)
        start, links, output = len(self.photos), [path], set[Path]()
        for each in links:  # links wait their turn, so that a photo is listed under its own path if it has one
            self._visit(each, links, output)
        self.photos[start:] = sorted(self.photos[start:], key=natural_order)

    def summary(self) -> list[str]:
        return [
            f"Skipped {len(paths)} {reason.value}: {', '.join(map(str, paths[:5]))}{', …' * (len(paths) > 5)}"
            for reason in Skip
            if (paths := self.skipped[reason])
        ]

    def _visit(self, path: Path, links: list[Path], output: set[Path]) -> None:
        suffix = path.suffix.lower()
        if path in output:
            self.skipped[Skip.OUTPUT].append(path)
        elif os.path.isdir(path):
            if self._is_new(path):
                self._walk(path, links, output)
        elif os.path.islink(path) and not os.path.exists(path):
            self.skipped[Skip.BROKEN_LINK].append(path)
        elif suffix not in SUFFIXES:
            self.skipped[Skip.UNSUPPORTED if suffix in UNSUPPORTED_SUFFIXES else Skip.OTHER].append(path)
        elif self._is_new(path):
            self.photos.append(path)

    def _walk(self, folder: Path, links: list[Path], output: set[Path]) -> None:
        try:
            entries = [(path, path.lstat()) for path in sorted(folder.iterdir())]
        except OSError:
            self.skipped[Skip.UNREADABLE].append(folder)
            return
        output.update(self.output_in(folder))
        for path, status in entries:
            if path.name.startswith(".") and path not in output:  # such as macOS's `._` companions
                self.skipped[Skip.HIDDEN].append(path)
            elif stat.S_ISLNK(status.st_mode):
                links.append(path)
            else:
                self._visit(path, links, output)

    def _is_new(self, path: Path) -> bool:
        if (real := os.path.realpath(path)) in self._seen:
            self.skipped[Skip.REPEATED].append(path)
            return False
        self._seen.add(real)
        return True


def photos_under(folder: Path) -> list[Path]:
    listing = Listing()
    if os.path.isdir(folder):
        listing.add(folder)
    return listing.photos


def natural_order(path: Path) -> list[list[str | int]]:
    """2 before 10."""
    return [
        [int(run) if i % 2 else run for i, run in enumerate(re.split(r"(\d+)", part.casefold()))] for part in path.parts
    ]
