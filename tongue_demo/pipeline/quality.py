"""What is wrong with a photo, and which readings each fault spoils. docs/figures.md has the basis of the limits."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tongue_demo.features import FEATURES
from tongue_demo.pipeline.outline import Outline, Upright

SIZE = 224  # of the picture that the limits were measured on

COLOURS = ("tongue_color", "coating_color")
DETAIL = ("texture", "spots", "fissures", "coating_moisture", "coating_texture", "peeling")
SPOILS: dict[str, tuple[str, ...]] = {
    "blurred": (*DETAIL, "tooth_marks"),
    "dark": tuple(FEATURES),
    "burnt_out": (*COLOURS, *DETAIL, "coating_thickness"),
    "color_cast": COLOURS,
    "black_and_white": (*COLOURS, "spots", "coating_thickness", "coating_texture", "peeling"),
    "too_small": (*DETAIL, "tooth_marks"),
    "cut_off": ("shape", "tooth_marks", "tongue_color"),
    "turned": tuple(FEATURES),
    "several_tongues": (),
}


@dataclass(frozen=True)
class Quality:
    sharpness: float  # fine detail against coarser detail
    brightness: float  # of the tongue, 0..255
    burnt_share: float  # of the channel values
    colourfulness: float  # how far the channels are from being copies of one another, in % of the brightness
    warmth: float  # log of red over blue
    tint: float  # log of green over the mean of red and blue
    pixels: float  # across the tongue, in the full-size photo
    edge_share: float  # of the rim, lying on the photo's edge
    aside: float  # degrees between the tongue's direction and the mouth's
    narrowness: float  # length over width

    def faults(self) -> list[str]:
        grey, dark, small = self.colourfulness < 1.6, self.brightness < 55, self.pixels < 100
        checks = {
            "blurred": self.sharpness < 0.55 and not small,
            "dark": dark,
            "burnt_out": self.burnt_share > 0.2,
            "color_cast": not (grey or (-0.03 < self.warmth < 0.68 and -0.38 < self.tint < 0)),
            "black_and_white": grey,
            "too_small": small,
            "cut_off": self.edge_share > 0.1,
            "turned": self.aside > 35 or self.narrowness > 1.75,
        }
        return [fault for fault, present in checks.items() if present]


def assess(upright: Upright, outline: Outline, photo_size: tuple[int, int]) -> Quality:
    picture, mask, _ = upright
    tongue = mask.view(np.uint8)
    inner = cv2.erode(tongue, np.ones((13, 13), np.uint8))
    inner = inner if inner.any() else tongue
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(np.float32)
    fine, medium, coarse = (cv2.GaussianBlur(grey, (0, 0), sigma) for sigma in (0.7, 1.5, 3.0))
    brightness = cv2.mean(grey, tongue)[0]
    red, green, blue = np.log(np.add(cv2.mean(picture, tongue)[:3], 1))
    width, length = outline.extent
    reach = outline.extent.max()
    to_edge = np.minimum(outline.points, photo_size - outline.points).min(1)
    # Sepia is black and white too: each channel is then a function of the others.
    spread = np.linalg.eigvalsh(np.cov(picture[::3, ::3][mask[::3, ::3]].T))
    return Quality(
        sharpness=cv2.norm(fine - medium, cv2.NORM_L2, inner) / (cv2.norm(medium - coarse, cv2.NORM_L2, inner) + 1e-6),
        brightness=brightness,
        burnt_share=sum(cv2.mean((picture >= 252).view(np.uint8), tongue)) / 3,
        colourfulness=100 * math.sqrt(max(spread[1], 0)) / (brightness + 1),
        warmth=red - blue,
        tint=green - (red + blue) / 2,
        pixels=reach,
        edge_share=float((to_edge < 0.008 * reach).mean()),
        aside=abs(math.degrees(math.remainder(outline.angle - outline.mouth_angle, math.tau))),
        narrowness=length / width,
    )
