"""Outlines as the files of labelme, in which people can correct them."""

import base64
import io
import json
import math
from pathlib import Path
from typing import Any

import charset_normalizer
import cv2
import numpy as np
from PIL import Image

from tongue_demo.photo.geometry import sample, shift

TONGUE_LABELS = ("tongue", "tongue body", "舌", "舌头", "舌頭", "舌体", "舌體")
WITHOUT_AREA = ("point", "points", "line", "linestrip")
TOLERANCE = 0.0012  # of the rim's length: close to it, yet few enough corners to move by hand


def read_labelme(path: Path) -> np.ndarray:
    """The shapes labelled as the tongue, or all of them if they share one label."""
    content = charset_normalizer.from_bytes(path.read_bytes(), cp_isolation=["utf_8", "gb18030"], threshold=1).best()
    drawing = json.loads(str(content))
    shapes = drawing["shapes"]
    tongues = [shape for shape in shapes if shape["label"].strip().casefold() in TONGUE_LABELS]
    chosen = tongues or (shapes if len({shape["label"] for shape in shapes}) == 1 else [])
    areas = [shape for shape in chosen if shape.get("shape_type") not in WITHOUT_AREA]
    if not areas:
        raise ValueError('it has no shape with an area that is labelled "tongue"')
    mask = np.zeros((drawing["imageHeight"], drawing["imageWidth"]), np.uint8)
    for shape in areas:
        _fill(mask, shape)
    return mask.view(bool)


def as_labelme(mask: np.ndarray, photo_path: str) -> bytes:
    """`mask` is of the whole upright photo, and `photo_path` leads to it from the file's own folder."""
    rim = max(cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    points = cv2.approxPolyDP(rim, TOLERANCE * cv2.arcLength(rim, True), True)[:, 0].astype(float).tolist()
    shape = {"label": "tongue", "points": points, "group_id": None, "shape_type": "polygon", "flags": {}}
    drawing: dict[str, Any] = {
        "version": "5.0.0",
        "flags": {},
        "shapes": [shape],
        "imagePath": photo_path,
        "imageData": None,
    }
    return json.dumps(drawing | {"imageHeight": mask.shape[0], "imageWidth": mask.shape[1]}, indent=1).encode()


def _fill(mask: np.ndarray, shape: dict[str, Any]) -> None:
    kind, points = shape.get("shape_type"), np.round(shape["points"]).astype(np.int32)
    if kind == "mask":  # a picture in a box
        patch = np.asarray(Image.open(io.BytesIO(base64.b64decode(shape["mask"]))).convert("L")) > 0
        left, top = np.min(shape["points"], 0).astype(int)
        mask |= sample(patch.view(np.uint8), shift(-left, -top), mask.shape[::-1], nearest=True)
    elif kind == "circle":
        cv2.circle(mask, points[0].tolist(), round(math.dist(*points)), (1,), -1)
    elif kind == "rectangle":
        cv2.rectangle(mask, points.min(0).tolist(), points.max(0).tolist(), (1,), -1)
    else:
        cv2.fillPoly(mask, [points], (1,))
