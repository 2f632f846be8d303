"""The folder of a bulk run. It keeps a record of the files that it wrote, and never removes any other."""

import csv
import hashlib
import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from tongue_demo.errors import DataError

TABLE, LINES = "results.csv", "results.jsonl"
EXTRAS = {"masks": ".png", "cutouts": ".png", "reports": ".html", "figures": ".png", "labelme": ".json"}
RECORD, LOCK = ".tongue-demo-files", ".tongue-demo-lock"
OLD_NAME = re.compile(r"photo\d{5,}-\w*")
UNFINISHED = "unfinished"  # where a run waits that is to replace another


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def tables(self) -> list[Path]:
        return [self.path / name for name in (TABLE, LINES) if os.path.lexists(self.path / name)]

    def recorded(self) -> dict[Path, str | None]:
        """The files written here, with their checksums. Release 0.1.0 kept no record but its table."""
        with suppress(OSError, ValueError):
            entries = map(json.loads, (self.path / RECORD).read_bytes().splitlines())
            return {self.path / name: checksum for name, checksum in entries if _is_extra(Path(name))}
        with (
            suppress(OSError, ValueError, KeyError, csv.Error),
            (self.path / TABLE).open(encoding="utf-8-sig") as table,
        ):
            names = [name for row in csv.DictReader(table) if OLD_NAME.fullmatch(name := row["output_name"] or "")]
            return {self.path / kind / (name + suffix): None for name in names for kind, suffix in EXTRAS.items()}
        return {}

    def contents(self) -> list[Path]:
        """Whatever a run left here, for a search for photos to pass over."""
        recorded = self.recorded()
        return (
            [*recorded, *(self.path / name for name in (TABLE, LINES, RECORD, LOCK))]
            if recorded or os.path.exists(self.path / RECORD)
            else []
        )

    def unchanged(self) -> list[Path]:
        """A file that someone has edited since is theirs."""
        return [
            path
            for path, checksum in self.recorded().items()
            if path.is_file() and checksum in (None, _checksum(path.read_bytes()))
        ]

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / LOCK).acquire(blocking=False)
        except Timeout as error:
            raise DataError(f"Another run is writing to {self.path}. Wait for it, or choose another --out.") from error
        with lock:
            yield

    def append(self, rows: Mapping[str, bytes], files: Mapping[Path, bytes]) -> None:
        """Add one photo's `files` and then its `rows`, by table: all of them, or none."""
        record = "".join(json.dumps([name.as_posix(), _checksum(content)]) + "\n" for name, content in files.items())
        with ExitStack() as undo:
            parts: list[tuple[str | Path, bytes]] = [(RECORD, record.encode()), *files.items(), *rows.items()]
            for name, content in parts:
                path = self.path / name
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb" if name in files else "ab") as file:
                    undo.callback(path.unlink) if name in files else undo.callback(os.truncate, path, file.tell())
                    file.write(content)
            undo.pop_all()

    def clear(self) -> None:
        files = self.unchanged()
        for path in [*self.tables(), *files, self.path / RECORD]:  # no table outlives its files
            path.unlink(missing_ok=True)
        self._remove_empty_folders(files)

    def replace_with(self, other: "OutputFolder") -> None:
        files = list(other.recorded())
        self.clear()
        for path in [other.path / RECORD, *files, *other.tables()]:
            target = self.path / path.relative_to(other.path)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.replace(target)
        other._remove_empty_folders(files)
        with suppress(OSError):
            other.path.rmdir()

    def _remove_empty_folders(self, files: Iterable[Path]) -> None:
        for folder in sorted(
            {each for path in files for each in path.relative_to(self.path).parents[:-1]}, reverse=True
        ):
            with suppress(OSError):
                (self.path / folder).rmdir()


def csv_line(cells: Iterable[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return line.getvalue().encode()


def _is_extra(name: Path) -> bool:
    return len(name.parts) > 1 and name.parts[0] in EXTRAS and ".." not in name.parts


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
