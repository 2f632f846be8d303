"""What is drawn over the tongue, as outlines in the photo's coordinates. They stay sharp at any size."""

from collections.abc import Iterable

import cv2
import numpy as np

from tongue_demo.features import FEATURES, SIGN
from tongue_demo.photo.geometry import apply, box_matrix
from tongue_demo.pipeline.result import Analysis

Outlines = list[np.ndarray]

# Greens, which no tongue has. Each band is edged, so that its faint fill cannot pass for the tongue's own colour.
HEAT_BANDS = {0.25: "#00a86b", 0.5: "#19e68c", 0.75: "#b6ffd9"}
HEAT_FILL = "#00e07a"
MARK_COLOURS = {
    "fissures": "#00e5ff",
    "tooth_marks": "#ffe600",
    "spots": "#0b4dff",
    "peeling": "#39ff14",
    "coating": "#ffffff",
}
BOX_COLOUR = "#46ffeb"


def class_to_show(result: Analysis, feature: str) -> str:
    """For a sign, always `present`: the map of `absent` would make a sign that is not there glow."""
    return "present" if FEATURES[feature] == SIGN else result.readings[feature].label


def feature_to_show(result: Analysis) -> str:
    return next(iter(result.standing_out), "tongue_color")


def heat_bands(result: Analysis, feature: str, label: str, method: str = "gradcam") -> dict[str, Outlines]:
    """By colour. A map is only as strong as its class is probable."""
    probability = result.readings[feature].probabilities[label]
    if probability <= min(HEAT_BANDS):
        return {}
    strength = probability * result.heatmap(feature, label, method)
    if method != "gradcam":  # the finer map would shatter into hundreds of islands
        strength = cv2.GaussianBlur(strength, (0, 0), 2)
    return {
        colour: _traced(result, strength > level, 0.9) for level, colour in HEAT_BANDS.items() if probability > level
    }


def mask_outlines(result: Analysis, mask: np.ndarray) -> Outlines:
    """Of a mask on the crop. Tracing it enlarged rounds its corners and gives a thin line two sides."""
    enlarged = cv2.blur(cv2.resize(mask.view(np.uint8) * np.uint8(255), None, fx=2, fy=2), (3, 3))
    return _traced(result, enlarged > 100, 0.8)


def svg_path(outlines: Iterable[np.ndarray], to_picture: np.ndarray) -> str:
    """In whole steps, which take a third of the characters."""
    steps = (np.diff(apply(to_picture, each).round().astype(int), axis=0, prepend=[[0, 0]]) for each in outlines)
    return "".join(
        "M{} {}l{}z".format(*each[0], " ".join(map(str, each[1:].ravel().tolist()))) for each in steps
    ).replace(" -", "-")


def _traced(result: Analysis, inside: np.ndarray, tolerance: float) -> Outlines:
    to_photo = box_matrix(result.box, inside.shape[::-1])
    contours, _ = cv2.findContours(inside.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    simple = (cv2.approxPolyDP(each, tolerance, True)[:, 0] for each in contours)
    return [apply(to_photo, each + 0.5) for each in simple if len(each) > 2]
