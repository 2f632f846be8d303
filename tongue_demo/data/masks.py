"""Outlines on disk: PNG masks and labelme JSON."""

import json
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from tongue_demo.errors import DataError

TONGUE, UNKNOWN, BACKGROUND = 255, 128, 0


def read_mask(path: Path, size: tuple[int, int]) -> np.ndarray:
    """The mask at `size`, holding only TONGUE, UNKNOWN and BACKGROUND."""
    try:
        mask = _from_labelme(path) if path.suffix.lower() == ".json" else _from_picture(path)
    except (OSError, ValueError, KeyError, TypeError, cv2.error) as error:
        raise DataError(f"{path} is not a PNG mask or a labelme file: {error}") from error
    height, width = mask.shape
    if abs(width / height * size[1] / size[0] - 1) > 0.02:
        raise DataError(f"{path} is {width}×{height}, which is not the shape of its upright photo.")
    return cv2.resize(mask, size, interpolation=cv2.INTER_NEAREST_EXACT)


def _from_picture(path: Path) -> np.ndarray:
    with Image.open(path) as picture:
        rgba = np.asarray(picture.convert("RGBA"))
    value = np.where(rgba[..., 3] > 127, cv2.max(cv2.max(rgba[..., 0], rgba[..., 1]), rgba[..., 2]), 0)
    # Tools mark the tongue as 255, as 1, or in a palette colour: whichever is brightest.
    mask = np.where(value > value.max() / 2, TONGUE, BACKGROUND).astype(np.uint8)
    if value.max() == TONGUE:
        mask[value == UNKNOWN] = UNKNOWN
    return mask


def _from_labelme(path: Path) -> np.ndarray:
    drawing = json.loads(path.read_bytes())
    polygons = [shape for shape in drawing["shapes"] if (shape.get("shape_type") or "polygon") == "polygon"]
    tongues = [shape for shape in polygons if shape["label"].strip().casefold() in ("tongue", "舌", "舌头", "舌体")]
    if not tongues and len({shape["label"] for shape in polygons}) != 1:
        raise ValueError('it has no polygon labelled "tongue"')
    mask = np.zeros((drawing["imageHeight"], drawing["imageWidth"]), np.uint8)
    for shape in tongues or polygons:
        cv2.fillPoly(mask, [np.round(shape["points"]).astype(np.int32)], (TONGUE,))
    return mask
