"""What is wrong with a photo, and which readings each fault spoils. docs/figures.md has the basis of the limits."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tongue_demo.features import DISTORTIONS, FEATURES
from tongue_demo.photo.reading import Photo
from tongue_demo.pipeline.classify import Evidence
from tongue_demo.pipeline.outline import Outline
from tongue_demo.pipeline.view import judge_view

SIZE = 224  # of the picture that the limits were measured on
ROOT_WEIGHT = 0.45  # a photo may end well inside the root before any reading changes

COLOURS = ("tongue_color", "coating_color")
DETAIL = ("texture", "spots", "fissures", "coating_moisture", "coating_texture", "peeling")
SPOILS: dict[str, tuple[str, ...]] = {
    "blurred": (*DETAIL, "tooth_marks"),
    "dark": tuple(FEATURES),
    "burnt_out": (*COLOURS, *DETAIL, "coating_thickness"),
    "color_cast": (*COLOURS, "coating_thickness", "coating_texture"),
    "faded": COLOURS,
    "black_and_white": tuple(each for each in FEATURES if each not in ("fissures", "tooth_marks")),
    "too_small": (*DETAIL, "tooth_marks"),
    "cut_off": ("shape", "tooth_marks", "tongue_color"),
    "cut_out": ("shape", "tooth_marks"),
    "turned": tuple(FEATURES),
    "rough_outline": ("shape", "tooth_marks"),
    "several_tongues": (),
}


@dataclass(frozen=True)
class Quality:
    sharpness: float  # fine detail against coarser detail
    brightness: float  # of the tongue, 0..255
    burnt_share: float  # of the channel values
    colourfulness: float  # how far the channels are from being copies of one another, in % of the brightness
    warmth: float  # this and the next three are the classifier's estimates of DISTORTIONS
    tint: float
    saturation: float
    smear: float
    view: str
    pixels: float  # across the tongue, in the full-size photo
    edge_share: float  # of the rim, lying on one edge of the photo; the root counts less
    blank_share: float  # of the surroundings, in one flat colour
    aside: float  # degrees between the tongue's direction and the mouth's
    narrowness: float  # length over width

    def faults(self) -> list[str]:
        grey, dark, small = self.colourfulness < 1.6, self.brightness < 55, self.pixels < 100
        checks = {
            "blurred": (self.smear > 0.205 or self.sharpness < 0.55) and not small,
            "dark": dark,
            "burnt_out": self.burnt_share > 0.2,
            "color_cast": math.hypot(self.warmth / 0.18, self.tint / 0.11) > 1 and not grey,
            "faded": self.saturation < -0.28 and not grey,
            "black_and_white": grey,
            "too_small": small,
            "cut_off": self.edge_share > 0.125,
            "cut_out": self.blank_share > 0.8,
            "turned": (self.view != "top" and not dark) or self.aside > 35 or self.narrowness > 1.75,
        }
        return [fault for fault, present in checks.items() if present]


def assess(photo: Photo, outline: Outline, checks: Evidence) -> Quality:
    picture, mask, matrix = checks.tongue if len(checks.picture) == SIZE else outline.upright(photo, SIZE)
    tongue = mask.view(np.uint8)
    inner = cv2.erode(tongue, np.ones((13, 13), np.uint8))
    inner = inner if inner.any() else tongue
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(np.float32)
    fine, medium, coarse = (cv2.GaussianBlur(grey, (0, 0), sigma) for sigma in (0.7, 1.5, 3.0))
    brightness = cv2.mean(grey, tongue)[0]
    width, length = outline.extent
    # Sepia is black and white too: each channel is then a function of the others.
    spread = np.linalg.eigvalsh(np.cov(picture[::3, ::3][mask[::3, ::3]].T))
    return Quality(
        sharpness=cv2.norm(fine - medium, cv2.NORM_L2, inner) / (cv2.norm(medium - coarse, cv2.NORM_L2, inner) + 1e-6),
        brightness=brightness,
        burnt_share=sum(cv2.mean((picture >= 252).view(np.uint8), tongue)) / 3,
        colourfulness=100 * math.sqrt(max(spread[1], 0)) / (brightness + 1),
        **dict(zip(DISTORTIONS, checks.logits("distortions").tolist(), strict=True)),
        view=judge_view(checks, outline),
        pixels=max(width, length),
        edge_share=_edge_share(outline, photo.size),
        blank_share=_blank_share(picture, tongue, photo.covers(matrix, (SIZE, SIZE))),
        aside=abs(math.degrees(math.remainder(outline.angle - outline.mouth_angle, math.tau))),
        narrowness=length / width,
    )


def _edge_share(outline: Outline, size: tuple[int, int]) -> float:
    """On the worst edge alone: a tight crop grazes all four, and loses nothing."""
    touching = np.hstack([outline.points, size - outline.points]) < 0.008 * outline.extent.max()
    from_root = outline.upright_points[:, 1]
    weights = np.where(from_root < from_root.min() + np.ptp(from_root) / 4, ROOT_WEIGHT, 1)
    return float((touching * weights[:, None]).mean(0).max())


def _blank_share(picture: np.ndarray, tongue: np.ndarray, in_photo: np.ndarray) -> float:
    near, far = (cv2.dilate(tongue, np.ones((reach, reach), np.uint8)) for reach in (9, 25))
    around = picture[::2, ::2][((far > near) & in_photo)[::2, ::2]]
    return float((np.abs(around - np.median(around, 0)).max(1) < 5).mean()) if len(around) else 0.0
