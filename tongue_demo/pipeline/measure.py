"""Colours and proportions, measured from the pixels."""

from typing import Any

import cv2
import numpy as np

from tongue_demo.photo.geometry import depth


def measure(picture: np.ndarray, mask: np.ndarray, coated: np.ndarray) -> dict[str, Any]:
    """`picture` shows the tongue upright, root at the top."""
    lab: np.ndarray = cv2.cvtColor(picture.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    _, top, width, length = cv2.boundingRect(mask.view(np.uint8))
    along = ((np.arange(len(mask)) - top) / length)[:, None]
    inwards = depth(mask)
    lightness = lab[..., 0]
    typical = np.median(lightness[mask])
    glare, shadow = (lightness > typical + 18) & (lightness > 88), lightness < 0.5 * typical
    surface = (inwards > 0.06) & ~glare & ~shadow
    surface = surface if surface.any() else mask
    middle = (along >= 0.3) & (along < 0.8)
    zones = {
        "tip": along >= 0.8,
        "sides": middle & (inwards < 0.4),
        "centre": middle & (inwards >= 0.4),
        "root": along < 0.3,
    }
    regions = {"body": surface & ~coated, "coating": surface & coated} | {
        name: surface & zone for name, zone in zones.items()
    }
    return {
        "colors": {name: _colour(lab[region]) for name, region in regions.items()},
        "length_to_width": round(length / width, 3),
    }


def _colour(pixels: np.ndarray) -> dict[str, Any] | None:
    if len(pixels) < 20:
        return None
    lab = np.median(pixels, axis=0)
    red, green, blue = np.round(cv2.cvtColor(lab[None, None], cv2.COLOR_Lab2RGB)[0, 0] * 255).astype(int)
    return {"lab": [round(float(value), 1) for value in lab], "hex": f"#{red:02x}{green:02x}{blue:02x}"}
