"""Make the synthetic examples and the guide's pictures: `python examples/make_examples.py DATA_FOLDER`.

The clearest training photos of one class are warped onto their mean outline and averaged. Their fine detail is added
back, summed with random signs and divided by √n. Colour, coating and shape survive, and no person does. Cracks, dents,
dots and bare patches average out, so they are drawn in. The classifier judges what is clear, so they do not test it.
"""

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from tongue_demo import analyze
from tongue_demo.data.dataset import Sample
from tongue_demo.data.folders import read_dataset
from tongue_demo.data.masks import TONGUE
from tongue_demo.features import ORDINARY
from tongue_demo.photo.reading import read_photo
from tongue_demo.pipeline.result import Reading
from tongue_demo.ui.examples import GUIDE

SIZE, RAYS, LEAST, MOST, CANDIDATES = 640, 180, 20, 30, 150
ANGLES = np.linspace(-np.pi, np.pi, RAYS, endpoint=False)
ROWS, COLUMNS = np.indices((SIZE, SIZE), np.float32)
X, Y = COLUMNS - SIZE / 2, ROWS - SIZE * 0.54
RADIUS, ANGLE = np.hypot(X, Y), np.arctan2(Y, X)


@dataclass
class Tongue:
    picture: np.ndarray  # float RGB
    rim: np.ndarray  # the outline's distance from the centre, along each pixel's ray


def blur(picture: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(picture.astype(np.float32), (0, 0), sigma)


def mix(under: np.ndarray, over: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    return under + (over - under) * alpha.clip(0, 1)[..., None]


def along_rays(lengths: np.ndarray) -> np.ndarray:
    return np.interp(ANGLE, ANGLES, lengths, period=2 * np.pi)


def outline(sample: Sample) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The photo, its tongue's centre, and the outline's distance along each ray."""
    picture = read_photo(sample.image).overview(SIZE)
    mask = np.asarray(sample.mask((picture.shape[1], picture.shape[0])) == TONGUE).astype(np.uint8)
    points = max(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)[:, 0]
    centre = (points.min(0) + points.max(0)) / 2
    x, y = (points - centre).T
    return picture, centre, np.interp(ANGLES, np.arctan2(y, x), np.hypot(x, y), period=2 * np.pi)


def average(samples: Sequence[Sample], random: np.random.Generator, rim: np.ndarray | None = None) -> Tongue:
    if len(samples) < LEAST:
        raise ValueError(f"{len(samples)} photos are too few to hide every person")
    outlines = [outline(samples[index]) for index in random.permutation(len(samples))[:MOST]]
    if rim is None:
        rim = along_rays(np.mean([lengths / lengths[RAYS * 3 // 4] for _, _, lengths in outlines], 0) * SIZE * 0.33)
    warped = []
    for picture, centre, lengths in outlines:
        stretch = along_rays(cv2.blur(np.tile(lengths, 3), (1, 5)).ravel()[RAYS:-RAYS]) / rim
        source = (centre + np.dstack([X, Y]) * stretch[..., None]).astype(np.float32)
        warped.append(
            cv2.remap(picture, source[..., 0], source[..., 1], cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE).astype(
                np.float32
            )
        )
    detail = sum(random.choice([-1, 1]) * (each - blur(each, 3.5)).clip(-18, 18) for each in warped) / np.sqrt(
        len(warped)
    )
    mean = np.mean(warped, 0)
    return Tongue(mix(mean, mean + detail, 0.25 + 0.75 * ((rim - RADIUS) / 25).clip(0, 1)), rim)


def set_in(tongue: Tongue, mouth: Tongue, dents: np.ndarray | float = 0) -> np.ndarray:
    """The tongue in clean surroundings, which were averaged on the same outline."""
    inside = tongue.rim - dents - RADIUS
    beyond = (RADIUS / tongue.rim).clip(min=1.035) * tongue.rim / RADIUS.clip(min=1)
    maps = (X * beyond + SIZE / 2).astype(np.float32), (Y * beyond + SIZE * 0.54).astype(np.float32)
    skin = cv2.remap(mouth.picture.astype(np.float32), *maps, cv2.INTER_LINEAR)
    skin = mix(skin, blur(skin, 12), (RADIUS / tongue.rim - 1.25) * 3) * 1.08
    skin = mix(skin, skin * 0.6, np.exp(inside.clip(max=0) / 9) * 0.6)
    shaded = mix(
        tongue.picture, tongue.picture * (0.86, 0.7, 0.72), np.exp(-inside.clip(min=0) / 13) * np.divide(dents, 12)
    )
    return mix(skin, shaded, inside / 2.5 + 0.2).clip(0, 255).astype(np.uint8)


def draw_fissures(tongue: Tongue, random: np.random.Generator) -> None:
    cracks = np.zeros((SIZE, SIZE), np.uint8)

    def crack(start: np.ndarray, heading: float, steps: int, width: float) -> list[np.ndarray]:
        points = [start]
        for step in range(steps):
            turned = heading + random.normal(0, 0.3)
            points.append(points[-1] + 7 * np.array([np.sin(turned), np.cos(turned)]))
            taper = np.sin(np.pi * (step + 2) / (steps + 3)) ** 0.7
            one, other = np.array(points[-2:], int).tolist()
            cv2.line(
                cracks,
                one,
                other,
                (int(255 * taper),),
                max(1, round(width * taper)),
                cv2.LINE_AA,
            )
        return points

    for index, point in enumerate(crack(np.array([SIZE / 2, SIZE * 0.33]), 0, 36, 5)[6:-3:3]):
        crack(point, (-1) ** index * random.uniform(1.5, 2.2), int(random.integers(5, 12)), 3)
    tongue.picture = mix(tongue.picture, tongue.picture * (0.9, 0.74, 0.76), blur(cracks, 5) / 130)
    tongue.picture = mix(tongue.picture, tongue.picture * (0.74, 0.52, 0.54), blur(cracks, 1.2) / 255)


def draw_spots(tongue: Tongue, random: np.random.Generator) -> None:
    dots = np.zeros((SIZE, SIZE), np.uint8)
    allowed = np.argwhere((0.93 * tongue.rim > RADIUS) & (Y + 0.6 * np.abs(X) > 10))
    for row, column in random.choice(allowed, 230).tolist():
        cv2.circle(dots, (column, row), int(random.integers(2, 5)), (int(random.uniform(130, 255)),), -1, cv2.LINE_AA)
    tongue.picture = mix(tongue.picture, tongue.picture * (0.92, 0.56, 0.6), blur(dots, 1.3) / 255)


def draw_peeling(tongue: Tongue, random: np.random.Generator) -> None:
    wobble = blur(random.normal(size=(SIZE, SIZE)), 11) * 230
    patches = (
        np.max([size - np.hypot(X - x, (Y - y) * 0.8) for x, y, size in ((-70, 0, 52), (75, -55, 38), (45, 85, 36))], 0)
        + wobble
    )
    coated = mix(tongue.picture, tongue.picture * 1.13, np.exp(-np.abs(patches + 4) / 5))
    tongue.picture = mix(coated, blur(tongue.picture, 4) * (0.97, 0.7, 0.74), patches / 4)


DRAWN: dict[str, Callable[[Tongue, np.random.Generator], None]] = {
    "fissures": draw_fissures,
    "spots": draw_spots,
    "peeling": draw_peeling,
}
THICK = {"coating_thickness": "thick", "coating_texture": "greasy"}
EXAMPLES = {
    "1-ordinary": ORDINARY,
    "2-yellow-coating": THICK | {"coating_color": "yellow"},
    "3-fissures": ORDINARY | {"fissures": "present"},
    "4-pale-tooth-marks": {"tongue_color": "pale", "tooth_marks": "present"},
    "5-red": {"tongue_color": "red", "coating_thickness": "thin"},
    "6-thick-white-coating": THICK | {"coating_color": "white"},
    "7-red-tip-spots": {"tongue_color": "red_tip", "spots": "present"},
    "8-peeling": THICK | {"peeling": "present"},
}
# Grain and wetness do not survive averaging, so the guide has no picture of them.
ILLUSTRATED = {
    "tongue_color": ("pale", "light_red", "light_cyanosed", "red", "cyanosed", "red_tip"),
    "shape": ("normal", "puffy", "thin"),
    "coating_color": ("white", "yellow"),
    "coating_thickness": ("thin", "thick"),
} | dict.fromkeys((*DRAWN, "tooth_marks"), ("absent", "present"))


@cache
def readings(photo: Path) -> dict[str, Reading]:
    return analyze(photo).readings


def clearest(samples: Sequence[Sample], labels: dict[str, str]) -> list[Sample]:
    """Averaging dulls a sign, so mild cases would leave nothing to see."""

    def clarity(sample: Sample) -> float:
        return math.prod(readings(sample.image)[feature].probabilities[label] for feature, label in labels.items())

    matching = [each for each in samples if each.source == "tonguexpert" and labels.items() <= each.labels.items()]
    return sorted(matching[:CANDIDATES], key=clarity, reverse=True)[:MOST]


def synthesise(samples: Sequence[Sample], wanted: dict[str, str]) -> Image.Image:
    random = np.random.default_rng(0)
    drawn = [feature for feature in (*DRAWN, "tooth_marks") if wanted.get(feature) == "present"]
    tongue = average(clearest(samples, {f: label for f, label in wanted.items() if f not in drawn}), random)
    mouth = average([each for each in samples if each.source == "clinic"], random, tongue.rim)
    for feature in set(drawn) & set(DRAWN):
        DRAWN[feature](tongue, random)
    on_sides = np.exp(-(((np.sin(ANGLE) - 0.3) / 0.62) ** 6))
    dents = 17 * (1 - np.abs(np.sin(ANGLE * 9 + np.sin(ANGLE * 5)))) * on_sides if "tooth_marks" in drawn else 0
    return Image.fromarray(set_in(tongue, mouth, dents))


def main(data: Path) -> None:
    samples = read_dataset(data).split("train")
    for name, wanted in EXAMPLES.items():
        synthesise(samples, wanted).save(Path(__file__).with_name(f"synthetic-{name}.jpg"), quality=92)
    for feature, labels in ILLUSTRATED.items():
        for label in labels:
            setting = THICK if feature in ("peeling", "coating_color") else {}
            picture = synthesise(samples, setting | {feature: label})
            picture.resize((224, 224), Image.Resampling.LANCZOS).save(GUIDE / f"{feature}-{label}.webp", quality=85)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
