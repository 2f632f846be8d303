"""One tongue's outline, which can be drawn at any scale and angle."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from tongue_demo.photo.geometry import Matrix, Window, apply, pitch, sample, turn
from tongue_demo.photo.reading import Photo

CLASSIFIER_MARGIN = 1.12  # leaves some lip and skin in view, as a colour reference


class Upright(NamedTuple):
    """The tongue as the classifier sees it, root at the top."""

    picture: np.ndarray
    mask: np.ndarray
    matrix: Matrix  # to the photo


@dataclass(frozen=True)
class Outline:
    field: np.ndarray  # positive inside the tongue, crossing zero at its rim
    matrix: Matrix  # from `field` to the photo
    angle: float  # from root to tip: radians from straight down, towards the right
    mouth_angle: float
    confidence: float

    @cached_property
    def points(self) -> np.ndarray:
        """Along the rim, in the photo's coordinates."""
        contours, _ = cv2.findContours((self.field > 0).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        return apply(self.matrix, np.concatenate(contours)[:, 0] + 0.5)

    @cached_property
    def area(self) -> float:
        return np.count_nonzero(self.field > 0) * pitch(self.matrix) ** 2

    @cached_property
    def upright_points(self) -> np.ndarray:
        """The rim, turned so that the tip points down."""
        return apply(turn(-self.angle), self.points)

    @cached_property
    def extent(self) -> np.ndarray:
        """Width, and length from root to tip."""
        return np.ptp(self.upright_points, axis=0)

    def window(self, margin: float = CLASSIFIER_MARGIN) -> Window:
        """The square in which the tongue stands upright."""
        return Window.around(self.points, self.angle, margin)

    def mask(self, matrix: Matrix, size: tuple[int, int]) -> np.ndarray:
        """The outline in a picture of `size` that `matrix` lays on the photo."""
        return sample(self.field, np.linalg.inv(self.matrix) @ matrix, size, outside=-9) > 0

    def upright(self, photo: Photo, size: int) -> Upright:
        matrix = self.window().matrix(size)
        return Upright(photo.cut(matrix, (size, size)), self.mask(matrix, (size, size)), matrix)

    def overlap(self, other: "Outline") -> float:
        """Intersection over union."""
        ours, theirs = (each.mask(self.window(2).matrix(128), (128, 128)) for each in (self, other))
        return float((ours & theirs).sum() / (ours | theirs).sum())

    def covers(self, other: "Outline") -> bool:
        """Whether the middle of `other` lies in this outline."""
        hull = cv2.convexHull(self.points.astype(np.float32))
        return cv2.pointPolygonTest(hull, other.points.mean(0).tolist(), False) >= 0


def regions(mask: np.ndarray, least: int = 6) -> list[np.ndarray]:
    """The connected parts of `mask`, with their holes filled, largest first."""
    contours, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = sorted((each for each in contours if cv2.contourArea(each) >= least), key=cv2.contourArea, reverse=True)
    return [cv2.drawContours(np.zeros(mask.shape, np.uint8), [each], 0, (1,), -1).view(bool) for each in largest[:4]]
