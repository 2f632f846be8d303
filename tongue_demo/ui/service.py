"""Between the page and the analyzer: one worker, and each visitor's result for a few minutes."""

import secrets
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from cachetools import TTLCache

from tongue_demo.errors import PhotoError
from tongue_demo.photo.reading import read_photo
from tongue_demo.pipeline.result import Analysis
from tongue_demo.render import pictures
from tongue_demo.ui.examples import Examples
from tongue_demo.ui.uploads import delete_old
from tongue_demo.weights.loading import Weights

if TYPE_CHECKING:
    from tongue_demo.pipeline.analyzer import Analyzer

RESULT_SECONDS = 8 * 60  # with the wait in the queue and for the next sweep, inside the promised ten minutes
UNCLAIMED_SECONDS = 45  # an upload that no result needs
MOST_RESULTS = 64
PREVIEW = 320
TURNED_AWAY = "busy"  # the token of a photo for which the queue had no room


@dataclass(frozen=True)
class Outcome:
    """One photo's outcome: a result or an error."""

    path: Path | None = None
    result: Analysis | None = None
    error: PhotoError | None = None
    preview: np.ndarray | None = None
    synthetic: bool = False


class Service:
    def __init__(self, weights: Weights, examples: Examples, uploads: Path, landmarks: str | None) -> None:
        self.weights, self.examples, self.uploads, self._landmarks = weights, examples, uploads, landmarks
        # Each entry is a list, so that its visit can be redone without living any longer.
        self._visits: TTLCache[str, list[Outcome]] = TTLCache(MOST_RESULTS, RESULT_SECONDS)
        self._lock = threading.Lock()
        # One thread does all network work: each photo then has every core, and memory has one peak.
        self._worker = ThreadPoolExecutor(1)
        self._analyzer: Analyzer | None = None

    def warm_up(self) -> None:
        """Load the networks and run them once. The page can be served meanwhile."""
        self._worker.submit(lambda: self._visit(self.examples.paths[0], "network")).result()

    def analyze_upload(self, path: str) -> Analysis:
        return self._worker.submit(lambda: self._loaded().analyze(self._uploaded(path))).result()

    def receive(self, choice: dict[str, Any]) -> str:
        """Read an uploaded `path` or a numbered `example`. Only the returned token gives access to the outcome."""
        try:
            path = self.examples.paths[choice["example"]] if "example" in choice else self._uploaded(choice["path"])
            visit = self._worker.submit(self._visit, path, "network").result()
        except PhotoError as error:
            visit = _refused(error)
        token = secrets.token_urlsafe()
        with self._lock:
            self._visits[token] = [visit]
        return token

    def outline_again(self, token: str, segmenter: str) -> None:
        with self._lock:
            entry = self._visits.get(token)
        if entry and entry[0].path:
            entry[0] = self._worker.submit(self._visit, entry[0].path, segmenter).result()

    def visit(self, token: str) -> Outcome:
        with self._lock:
            return self._visits.get(token, [Outcome(error=PhotoError("busy" if token == TURNED_AWAY else "expired"))])[
                0
            ]

    def heat_overlay(self, result: Analysis, feature: str, label: str, method: str, opacity: float) -> np.ndarray:
        if method == "gradcam":  # runs no network, so need not wait for other visitors' photos
            return pictures.heat_overlay(result, feature, label, method, opacity)
        return self._worker.submit(pictures.heat_overlay, result, feature, label, method, opacity).result()

    def sweep(self) -> None:
        with self._lock:
            self._visits.expire()
            needed = {entry[0].path for token in list(self._visits) if (entry := self._visits.get(token))}
        delete_old(self.uploads, UNCLAIMED_SECONDS, needed)

    def _uploaded(self, name: str) -> Path:
        path = Path(name).resolve()
        if self.uploads not in path.parents:
            raise PhotoError("not_uploaded")
        if not path.is_file():
            raise PhotoError("expired")
        return path

    def _loaded(self) -> "Analyzer":
        from tongue_demo.pipeline.analyzer import Analyzer

        self._analyzer = self._analyzer or Analyzer(self.weights, landmarks=self._landmarks, save_memory=True)
        return self._analyzer

    def _visit(self, path: Path, segmenter: str) -> Outcome:
        analyzer, preview = self._loaded(), None
        try:
            start = time.perf_counter()
            photo = read_photo(path)
            read = {"read": round((time.perf_counter() - start) * 1000, 1)}
            preview = photo.overview(PREVIEW)
            result = analyzer.analyze(photo, segmenter=segmenter)
        except PhotoError as error:
            return _refused(error, preview)
        synthetic = self.examples.synthetic and path in self.examples.paths
        return Outcome(path, replace(result, timings=result.timings | read), None, preview, synthetic)


def _refused(error: PhotoError, preview: np.ndarray | None = None) -> Outcome:
    # A copy, since the error's traceback holds on to the whole decoded photo.
    return Outcome(error=PhotoError(error.code, error.details), preview=preview)
