"""What careless photos suffer, with a record of how much, so that the classifier learns both to bear and to see it."""

import cv2
import numpy as np

from tongue_demo.photo.effects import as_jpeg, blend, saturated, shaken, tinted
from tongue_demo.training.augment.camera import log_uniform


def distort(
    picture: np.ndarray, mask: np.ndarray | None, random: np.random.Generator, often: float
) -> tuple[np.ndarray, np.ndarray]:
    """The picture and its DISTORTIONS. `often` scales every chance; with a `mask`, the tongue may be cut out."""

    def happens(chance: float) -> bool:
        return random.random() < chance * often

    size = len(picture)
    warmth = tint = saturation = smear = 0.0
    if happens(0.5):
        warmth, tint = random.uniform(-1, 1, 2) * (0.5, 0.32) * random.uniform(0.2, 1)
        picture = tinted(picture, np.exp([warmth / 2 - tint / 2, tint / 2, -warmth / 2 - tint / 2]))
    if happens(0.3):
        saturation = random.uniform(-0.9, 0.35)
        picture = saturated(picture, np.exp(saturation))
    if happens(0.35):
        exposure, gamma = np.exp(random.normal((-0.05, 0), (0.16, 0.14)))
        levels = 150 * exposure * (np.arange(256) / 150) ** gamma
        picture = cv2.LUT(picture, levels.clip(0, 255).astype(np.uint8))
    if happens(0.2):
        smear = random.uniform(0.1, 0.9)
        length = smear * size / 10
        if random.random() < 0.75:
            picture = shaken(picture, length, random.uniform(0, np.pi))
        else:  # out of focus, with the same spread
            picture = cv2.GaussianBlur(picture, (0, 0), length / 12**0.5)
        grain = random.standard_normal((size, size, 1), np.float32) * random.uniform(0, 2.5)
        picture = cv2.convertScaleAbs(picture + grain)  # a sensor's noise is not smeared
    if happens(0.25):
        pixels = round(log_uniform(random, 0.3, 0.9) * size)
        small = cv2.resize(picture, (pixels, pixels), interpolation=cv2.INTER_AREA)
        picture = cv2.resize(as_jpeg(small, int(random.integers(50, 96))), (size, size))
        smear = float(np.hypot(smear, 15 / pixels))
    if mask is not None and happens(0.22):
        ground = random.choice([np.zeros(3), np.full(3, 255), random.uniform(0, 255, 3)], p=(0.6, 0.3, 0.1))
        alpha = cv2.resize(cv2.blur(mask.astype(np.float32), (3, 3)), (size, size))
        picture = blend(np.full_like(picture, ground), picture, (alpha - random.uniform(0.3, 0.7)) * 5 + 0.5)
    return picture, np.array([warmth, tint, saturation, smear], np.float32)
