"""A tongue that is no one's: many photos warped onto one outline and averaged.

Their fine detail is added back, summed with random signs and divided by √n. No person survives it.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from tongue_demo.data.dataset import Sample
from tongue_demo.photo.masks import TONGUE
from tongue_demo.photo.reading import read_photo

SIZE, RAYS, LEAST = 640, 180, 20
ANGLES = np.linspace(-np.pi, np.pi, RAYS, endpoint=False)
ROWS, COLUMNS = np.indices((SIZE, SIZE), np.float32)
X, Y = COLUMNS - SIZE / 2, ROWS - SIZE * 0.54
RADIUS, ANGLE = np.hypot(X, Y), np.arctan2(Y, X)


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


def mean_rim(samples: Sequence[Sample]) -> np.ndarray:
    """The outline's distance from the centre, along each pixel's ray."""
    lengths = np.mean([each / each.max() for _, _, each in map(outline, samples)], 0)
    lengths = cv2.blur(np.tile(lengths, 3), (1, 7)).ravel()[RAYS:-RAYS]
    return along_rays(lengths * SIZE * 0.37 / max(lengths[RAYS // 2], lengths[RAYS * 3 // 4]))


def average(samples: Sequence[Sample], rim: np.ndarray, random: np.random.Generator) -> np.ndarray:
    if len(samples) < LEAST:
        raise ValueError(f"{len(samples)} photos are too few to hide every person")
    warped = []
    for picture, centre, lengths in map(outline, samples):
        stretch = along_rays(cv2.blur(np.tile(lengths, 3), (1, 5)).ravel()[RAYS:-RAYS]) / rim
        x, y = ((centre[axis] + offsets * stretch).astype(np.float32) for axis, offsets in enumerate((X, Y)))
        warped.append(cv2.remap(picture, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE).astype(np.float32))
    details = (random.choice([-1, 1]) * (each - blur(each, 3.5)).clip(-18, 18) for each in warped)
    mean = np.mean(warped, 0)
    return mix(mean, mean + sum(details) / np.sqrt(len(warped)), 0.25 + 0.65 * ((rim - RADIUS) / 25).clip(0, 1))


def set_in(tongue: np.ndarray, mouth: np.ndarray, rim: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The tongue in clean surroundings, which were averaged on the same outline."""
    inside = rim - RADIUS
    beyond = (RADIUS / rim).clip(min=1.035) * rim / RADIUS.clip(min=1)
    maps = (X * beyond + SIZE / 2).astype(np.float32), (Y * beyond + SIZE * 0.54).astype(np.float32)
    skin = cv2.remap(mouth.astype(np.float32), *maps, cv2.INTER_LINEAR)
    skin = mix(skin, blur(skin, 12), (RADIUS / rim - 1.25) * 3) * 1.08
    skin = mix(
        skin,
        np.median(skin[(inside < -30) & (Y < 0)], 0) * (1.04, 1.02, 1),
        (RADIUS / rim - 1.2) * 2 * (Y / 150).clip(0, 1),
    )
    pores = random.standard_normal((SIZE, SIZE))
    skin *= (1 + 0.09 * blur(pores, 1) + 0.14 * blur(pores, 2.4))[..., None]
    skin = mix(skin, skin * 0.6, np.exp(inside.clip(max=0) / 9) * 0.6)
    open_mouth = np.exp(-((inside / 24) ** 4)) * (-np.cos(ANGLE - np.pi / 2) * 3 - 1.7).clip(0, 1)
    skin = mix(skin, skin * (0.36, 0.26, 0.28), open_mouth)
    tongue = mix(tongue, tongue * (0.8, 0.7, 0.72), np.exp(-inside.clip(0) / 22) * open_mouth**0.3 * 0.8)
    return mix(skin, tongue, inside / 2.5 + 0.2).clip(0, 255).astype(np.uint8)
