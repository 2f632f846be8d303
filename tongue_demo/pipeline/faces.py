"""Where a tongue would be on each face that dlib finds."""

import functools
import os
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import dlib
import numpy as np

from tongue_demo.errors import WeightsError
from tongue_demo.photo.geometry import Window

DEBIAN_LANDMARKS = Path("/usr/share/dlib/shape_predictor_68_face_landmarks.dat")
LEFT_CORNER, RIGHT_CORNER, CHIN = 48, 54, 8  # the paper's landmarks 49, 55 and 9, counted from 0
# Where those three lie on average, as fractions of the detector's box.
TYPICAL_MOUTH = np.array([[0.32, 0.73], [0.685, 0.73], [0.5, 1.07]])

_dlib_lock = threading.Lock()  # a detector crashes when two threads use it at once


@dataclass(frozen=True)
class Face:
    mouth: np.ndarray  # left corner, right corner and chin
    landmarks: np.ndarray | None  # all 68, when a landmark file is installed

    def paper_box(self) -> tuple[float, float, float, float]:
        """The first paper's region: left, top, right, bottom."""
        (x1, y1), (x2, y2), (_, y3) = self.mouth
        w = x2 - x1
        height = y3 - (y1 + y2) / 2 + w / 2
        x, y = (x1 + x2) / 2, y3 + w / 4 - height / 2
        return x - w, y - height / 2, x + w, y + height / 2

    def window(self) -> Window:
        """The paper's region, widened because it often clips the root."""
        return Window.around(np.reshape(self.paper_box(), (2, 2)), 0.0, margin=1.4)


def landmark_file(choice: str | os.PathLike[str] | None = None) -> Path | None:
    """The chosen 68-point file, else that of `TONGUE_DEMO_LANDMARKS`, else Debian's if present. "none" uses none."""
    choice = choice or os.environ.get("TONGUE_DEMO_LANDMARKS")
    if not choice:
        return DEBIAN_LANDMARKS if DEBIAN_LANDMARKS.is_file() else None
    if choice == "none":
        return None
    if not Path(choice).is_file():
        raise WeightsError(f"There is no landmark file at {choice}.")
    return Path(choice)


@functools.cache
def _detector() -> Any:
    return dlib.get_frontal_face_detector()


@functools.cache
def _predictor(path: Path) -> Any:
    try:
        return dlib.shape_predictor(str(path))
    except RuntimeError as error:
        raise WeightsError(f"{path} is not dlib's 68-point landmark file.") from error


def find_faces(picture: np.ndarray, landmarks: Path | None) -> list[Face]:
    """The upright faces in an RGB picture, largest first."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    faces = []
    with _dlib_lock:
        for box in sorted(_detector()(grey), key=lambda box: -box.area()):
            if landmarks:
                points = np.array([(point.x, point.y) for point in _predictor(landmarks)(grey, box).parts()], float)
                faces.append(Face(points[[LEFT_CORNER, RIGHT_CORNER, CHIN]], points))
            else:
                faces.append(Face(TYPICAL_MOUTH * (box.width(), box.height()) + (box.left(), box.top()), None))
    return faces
