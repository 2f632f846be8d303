"""The pictures of a result, for the page and the report. They are encoded from bare pixels, so carry no metadata."""

import base64

import cv2
import numpy as np

from tongue_demo.features import SIGN
from tongue_demo.photo.geometry import apply, scale
from tongue_demo.pipeline.result import Analysis

# One hue that is far from pink for every kind of colour vision, darkening steadily.
HEAT_SCALE = ((110, 235, 255), (20, 110, 255), (15, 0, 120))
HEAT_COLOURS = cv2.resize(np.array([HEAT_SCALE], np.uint8), (384, 1))[:, 64:320].reshape(256, 1, 3)
LINE = (70, 255, 235)
DEFAULT_OPACITY = 0.7


def data_uri(picture: np.ndarray, quality: int = 85) -> str:
    _, encoded = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), (cv2.IMWRITE_JPEG_QUALITY, quality))
    return "data:image/jpeg;base64," + base64.b64encode(encoded.tobytes()).decode()


def shown(result: Analysis, picture: np.ndarray, longest: int = 512) -> str:
    """A picture in the crop's shape, by quarter turns as upright as it gets."""
    factor = min(1, longest / max(picture.shape[:2]))
    small = cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
    return data_uri(np.ascontiguousarray(np.rot90(small, -round(result.angle / 90))))


def outlined(result: Analysis) -> np.ndarray:
    contours, _ = cv2.findContours(result.mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(result.crop.copy(), contours, -1, LINE, 1 + max(result.mask.shape) // 300, cv2.LINE_AA)


def gallery(result: Analysis) -> dict[str, np.ndarray]:
    inside = result.mask[..., None]
    return {"crop": result.crop, "mask": inside * np.full(3, 255, np.uint8), "cutout": result.crop * inside}


def class_to_show(result: Analysis, feature: str) -> str:
    """For a sign, always `present`: the map of `absent` would make a sign that is not there glow."""
    reading = result.readings[feature]
    return "present" if tuple(reading.probabilities) == SIGN else reading.label


def heat_overlay(
    result: Analysis, feature: str, label: str, method: str = "gradcam", opacity: float = DEFAULT_OPACITY
) -> np.ndarray:
    """The crop under a class's heatmap, which is only as strong as the class is probable."""
    strength = result.heatmap(feature, label, method) * result.readings[feature].probabilities[label]
    colours = cv2.applyColorMap((strength * 255).astype(np.uint8), HEAT_COLOURS)
    alpha = ((1.6 * strength - 0.1).clip(0, 1) * opacity).astype(np.float32)
    return cv2.blendLinear(colours, result.crop, alpha, 1 - alpha)


def located(preview: np.ndarray, result: Analysis) -> np.ndarray:
    """A small copy of the whole photo, with the box and any landmarks."""
    to_preview = scale(preview.shape[1] / result.photo_size[0])
    corner, opposite = apply(to_preview, np.reshape(result.box, (2, 2))).astype(int).tolist()
    marked = cv2.rectangle(preview.copy(), corner, opposite, LINE, 2)
    for point in [] if result.landmarks is None else apply(to_preview, result.landmarks).astype(int).tolist():
        cv2.circle(marked, point, 1, LINE, -1)
    return marked
