"""The folder that holds uploads: private, short-lived, and cleared of what a crash left."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

LOCK = ".lock"  # held for as long as the folder's server lives


@contextmanager
def upload_folder() -> Iterator[Path]:
    """A new folder for all of this process's temporary files, deleted on exit."""
    parent = Path(os.environ.get("GRADIO_TEMP_DIR") or tempfile.gettempdir()).resolve()
    parent.mkdir(parents=True, exist_ok=True)
    for leftover in parent.glob("tongue-demo-uploads-*"):
        with suppress(Timeout, OSError):  # in use, or another user's
            if (leftover / LOCK).exists():
                FileLock(leftover / LOCK).acquire(blocking=False).lock.release()
                shutil.rmtree(leftover)
    folder = Path(tempfile.mkdtemp(prefix="tongue-demo-uploads-", dir=parent))
    os.environ["GRADIO_TEMP_DIR"] = tempfile.tempdir = str(folder)
    try:
        with FileLock(folder / LOCK):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def delete_old(folder: Path, seconds: float) -> None:
    for path in folder.iterdir():
        with suppress(OSError):  # just answered
            if path.name != LOCK and path.stat().st_mtime < time.time() - seconds:
                path.unlink()
