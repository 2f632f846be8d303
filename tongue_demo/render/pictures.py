"""The two pictures behind a result. They are encoded from bare pixels, so carry no metadata."""

import base64
import math
from dataclasses import dataclass

import cv2
import numpy as np

from tongue_demo.photo.geometry import Matrix, box_matrix, shift, turn
from tongue_demo.photo.reading import Photo, fitted
from tongue_demo.pipeline.result import Analysis

LONGEST = 1024


@dataclass(frozen=True)
class Frame:
    """A picture of `size`, which `matrix` lays on the photo."""

    matrix: Matrix
    size: tuple[int, int]


def frames(result: Analysis, longest: int = LONGEST) -> dict[str, Frame]:
    """The crop, by quarter turns as upright as it gets, and the whole photo. Neither is enlarged."""
    left, top, right, bottom = result.box
    width, height = fitted((right - left, bottom - top), longest)
    turns = round(result.angle / 90)
    size = (height, width) if turns % 2 else (width, height)
    upright = shift(width / 2, height / 2) @ turn(turns * math.pi / 2).round() @ shift(-size[0] / 2, -size[1] / 2)
    whole = fitted(result.photo_size, longest)
    return {
        "crop": Frame(box_matrix(result.box, (width, height)) @ upright, size),
        "photo": Frame(box_matrix((0, 0, *result.photo_size), whole), whole),
    }


def cut_pictures(result: Analysis, photo: Photo, longest: int = LONGEST) -> dict[str, str]:
    return {name: data_uri(photo.cut(frame.matrix, frame.size)) for name, frame in frames(result, longest).items()}


def encoded(picture: np.ndarray, suffix: str = ".jpg", quality: int = 88) -> bytes:
    if picture.ndim == 3:
        picture = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR if picture.shape[2] == 3 else cv2.COLOR_RGBA2BGRA)
    return cv2.imencode(suffix, picture, (cv2.IMWRITE_JPEG_QUALITY, quality) if suffix == ".jpg" else ())[1].tobytes()


def data_uri(picture: np.ndarray) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(encoded(picture)).decode()
