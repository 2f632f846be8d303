"""One pass of the segmenter over one window of a photo."""

import math

import cv2
import numpy as np

from tongue_demo.networks.runtime import Runner
from tongue_demo.photo.geometry import Window, scale, shift
from tongue_demo.photo.reading import Photo
from tongue_demo.pipeline.outline import Outline, regions

FAINTEST = -4.5  # logit that still earns a closer look


class Segmenter:
    def __init__(self, run: Runner, size: int) -> None:
        self.run, self.size = run, size

    def outlines(
        self, photo: Photo, window: Window, size: int, faint: bool = False, mirrored: bool = False
    ) -> list[Outline]:
        """Whatever looks like a tongue in `window`, largest first. With `faint`, failing that, what comes nearest."""
        sign = -1 if mirrored else 1
        matrix = window.matrix(size) @ shift(size * mirrored, 0) @ scale(sign, 1)
        logits, *pose = self.run(photo.cut(matrix, (size, size)))
        # The papers' networks give a mask alone: every tongue is there, and upright.
        directions, presence = (pose[0], float(_sigmoid(pose[1]))) if pose else (None, 1.0)
        peak = float(logits.max())
        least_logit = peak - 2 if faint and FAINTEST < peak < 2 else 0.0
        found = []
        for region in regions((logits > least_logit) & photo.covers(matrix, (size, size))):
            # Keeping the logits' values near the rim places it between pixels.
            height = np.abs(logits - least_logit).clip(1e-3, 6)
            field = np.where(region, height, -height)
            confidence = presence * float(np.mean(_sigmoid(logits[region])))
            tongue, mouth = (window.angle + sign * angle for angle in _angles(directions, region))
            found.append(Outline(field, matrix, tongue, mouth, confidence))
        return found


def _angles(cells: np.ndarray | None, region: np.ndarray) -> tuple[float, float]:
    if cells is None:
        return 0.0, 0.0
    cover = cv2.resize(region.astype(np.float32), cells.shape[:0:-1], interpolation=cv2.INTER_AREA)
    tongue_x, tongue_y, mouth_x, mouth_y = (cells * cover).sum((1, 2))
    return math.atan2(tongue_x, tongue_y), math.atan2(mouth_x, mouth_y)


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)
