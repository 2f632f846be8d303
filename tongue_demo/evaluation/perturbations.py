"""Changes to a photo that should not change what is said of it."""

from collections.abc import Callable

import cv2
import numpy as np

from tongue_demo.photo.effects import as_jpeg, saturated, shaken, tinted
from tongue_demo.pipeline.result import Analysis


def _turned(picture: np.ndarray) -> np.ndarray:
    height, width = picture.shape[:2]
    return cv2.warpAffine(
        picture, cv2.getRotationMatrix2D((width / 2, height / 2), 10, 1), (width, height), flags=cv2.INTER_CUBIC
    )


# Slight ones, under which the labels should stay.
PERTURBATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mirrored": lambda picture: cv2.flip(picture, 1),
    "turned": _turned,
    "jpeg": lambda picture: as_jpeg(picture, 70),
    "darker": lambda picture: tinted(picture, np.full(3, 0.85)),
    "brighter": lambda picture: tinted(picture, np.full(3, 1.15)),
    "warmer": lambda picture: tinted(picture, np.array([1.05, 1, 0.95])),
    "cooler": lambda picture: tinted(picture, np.array([0.95, 1, 1.05])),
}


def _shaken(picture: np.ndarray, clean: Analysis) -> np.ndarray:
    """By 5% of the crop, in a direction of the photo's own."""
    left, top, right, bottom = clean.box
    length = 0.05 * max(right - left, bottom - top) * picture.shape[1] / clean.photo_size[0]
    return shaken(picture, length, np.random.default_rng(clean.photo_size).uniform(0, np.pi))


# Harsh ones, under which a sure reading may become uncertain, but should not become another sure one.
HARSH_PERTURBATIONS: dict[str, Callable[[np.ndarray, Analysis], np.ndarray]] = {
    "shaken": _shaken,
    "green cast": lambda picture, _: tinted(picture, np.array([0.9, 1.15, 0.9])),
    "faded": lambda picture, _: saturated(picture, 0.55),
    "cut out": lambda _, clean: clean.crop * clean.mask[..., None],
}
