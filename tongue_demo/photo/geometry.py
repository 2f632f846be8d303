"""Windows onto a photo, and resampling through them.

Coordinates are continuous: pixel (0, 0) covers 0..1, so a change of scale is a plain product.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

Box = tuple[int, int, int, int]
Matrix = np.ndarray  # 3×3, from the coordinates of an output picture to those of its source


def shift(x: float, y: float) -> Matrix:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1.0]])


def scale(x: float, y: float | None = None) -> Matrix:
    return np.diag([x, x if y is None else y, 1.0])


def turn(angle: float) -> Matrix:
    """Turn 'down' towards 'right' by `angle` radians."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1.0]])


def apply(matrix: Matrix, points: np.ndarray) -> np.ndarray:
    return points @ matrix[:2, :2].T + matrix[:2, 2]


def corners(width: float, height: float) -> np.ndarray:
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], float)


def pitch(matrix: Matrix) -> float:
    """Source pixels per output pixel."""
    return math.sqrt(abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]))


def bounds(points: np.ndarray, size: tuple[int, int], margin: float = 0) -> Box:
    """The whole pixels around `points`, inside a picture of `size`."""
    left, top = np.clip(np.floor(points.min(0) - margin), 0, size).astype(int).tolist()
    right, bottom = np.clip(np.ceil(points.max(0) + margin), 0, size).astype(int).tolist()
    return left, top, right, bottom


def box_matrix(box: Box, size: tuple[int, int]) -> Matrix:
    left, top, right, bottom = box
    return shift(left, top) @ scale((right - left) / size[0], (bottom - top) / size[1])


@dataclass(frozen=True)
class Window:
    """A square on a photo. Its own 'down' is `angle` radians from the photo's, towards the right."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    @classmethod
    def around(cls, points: np.ndarray, angle: float, margin: float) -> "Window":
        """The square at `angle` that holds `points`, widened `margin` times."""
        upright = apply(turn(-angle), points)
        low, high = upright.min(0), upright.max(0)
        x, y = apply(turn(angle), (low + high) / 2)
        return cls(float(x), float(y), float((high - low).max() * margin), angle)

    @classmethod
    def whole(cls, size: Sequence[int]) -> "Window":
        return cls(size[0] / 2, size[1] / 2, max(size))

    def matrix(self, size: int) -> Matrix:
        """From a `size`-pixel picture of this window to the photo."""
        return shift(self.x, self.y) @ turn(self.angle) @ scale(self.side / size) @ shift(-size / 2, -size / 2)


def sample(
    source: np.ndarray, matrix: Matrix, size: tuple[int, int], outside: float | None = 0, nearest: bool = False
) -> np.ndarray:
    """Look up `source` once per output pixel. Beyond its edge lies `outside`, or for None the edge's value."""
    indices = (shift(-0.5, -0.5) @ matrix @ shift(0.5, 0.5))[:2]
    return cv2.warpAffine(
        source,
        indices,
        size,
        flags=cv2.WARP_INVERSE_MAP | (cv2.INTER_NEAREST if nearest else cv2.INTER_LINEAR),
        borderMode=cv2.BORDER_REPLICATE if outside is None else cv2.BORDER_CONSTANT,
        borderValue=(outside or 0,) * 4,
    )


def resample(source: np.ndarray, matrix: Matrix, size: tuple[int, int], outside: float | None = 0) -> np.ndarray:
    """Like `sample`, without aliasing, which would pass for grain or spots."""
    if pitch(matrix) > 2.5:
        reach = apply(matrix, corners(*size))
        left, top, right, bottom = bounds(reach, (source.shape[1], source.shape[0]), 2 * pitch(matrix))
        if min(right - left, bottom - top) >= 2:
            halved = cv2.resize(source[top:bottom, left:right], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            return resample(halved, scale(0.5) @ shift(-left, -top) @ matrix, size, outside)
    if pitch(matrix) <= 1.2:
        return sample(source, matrix, size, outside)
    doubled = sample(source, matrix @ scale(0.5), (2 * size[0], 2 * size[1]), outside)
    return cv2.resize(doubled, size, interpolation=cv2.INTER_AREA)


def depth(mask: np.ndarray) -> np.ndarray:
    """Distance from the mask's rim: 1 at its deepest point, 0 on the rim, negative outside."""
    padded = np.pad(mask, 1).astype(np.uint8)
    inside = cv2.distanceTransform(padded, cv2.DIST_L2, 5)
    outside = cv2.distanceTransform(1 - padded, cv2.DIST_L2, 5)
    return ((inside - outside) / max(float(inside.max()), 1))[1:-1, 1:-1]
