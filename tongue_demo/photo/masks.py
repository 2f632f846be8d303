"""Outlines on disk: PNG masks and labelme JSON."""

import os
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from tongue_demo.errors import DataError
from tongue_demo.photo.labelme import read_labelme

TONGUE, UNKNOWN, BACKGROUND = 255, 128, 0

MaskSource = str | os.PathLike[str] | Image.Image | np.ndarray


def read_mask(path: Path, size: tuple[int, int]) -> np.ndarray:
    """The mask at `size`, holding only TONGUE, UNKNOWN and BACKGROUND."""
    try:
        mask = (
            read_labelme(path).view(np.uint8) * np.uint8(TONGUE)
            if path.suffix.lower() == ".json"
            else _from_picture(path)
        )
    except (OSError, ValueError, KeyError, TypeError, cv2.error) as error:
        raise DataError(f"{path} is not a PNG mask or a labelme file: {error}") from error
    return _at_size(mask, size, str(path))


def tongue_in(source: MaskSource, size: tuple[int, int]) -> np.ndarray:
    """Any kind of mask as bools, at `size`."""
    if isinstance(source, str | os.PathLike):
        return read_mask(Path(source), size) == TONGUE
    values = _brightness(source) if isinstance(source, Image.Image) else np.asarray(source)
    if values.ndim != 2 or not values.size or values.dtype.kind not in "buif":
        raise DataError(f"A mask must be a path, a PIL image or an array of shape (height, width), not {values.shape}.")
    return _at_size((values > values.max() / 2).view(np.uint8), size, "The mask").view(bool)


def _at_size(mask: np.ndarray, size: tuple[int, int], name: str) -> np.ndarray:
    """A smaller copy may be off by the rounding of its sides, and no more: the mask of a crop must not be stretched."""
    height, width = mask.shape
    if abs(width * size[1] - height * size[0]) > max(*size, width, height):
        raise DataError(
            f"{name} is {width}×{height}, which is not the shape of its upright photo, {size[0]}×{size[1]}."
        )
    return cv2.resize(mask, size, interpolation=cv2.INTER_NEAREST_EXACT)


def _brightness(picture: Image.Image) -> np.ndarray:
    red, green, blue, alpha = cv2.split(np.asarray(picture.convert("RGBA")))
    return np.where(alpha > 127, cv2.max(cv2.max(red, green), blue), 0)


def _from_picture(path: Path) -> np.ndarray:
    with Image.open(path) as picture:
        value = _brightness(picture)
    # Tools mark the tongue as 255, as 1, or in a palette colour: whichever is brightest.
    mask = np.where(value > value.max() / 2, TONGUE, BACKGROUND).astype(np.uint8)
    if value.max() == TONGUE:
        mask[value == UNKNOWN] = UNKNOWN
    return mask
