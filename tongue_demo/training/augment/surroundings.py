"""Changes around a tongue that leave every label as it is. A mask may be smaller than its picture."""

import cv2
import numpy as np

from tongue_demo.photo.effects import blend, tinted
from tongue_demo.photo.geometry import apply, turn


def with_other_skin(picture: np.ndarray, mask: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Darker or pinker: nearly all labelled photos are of East Asians."""
    if random.random() < 0.5:
        gains = random.uniform(0.45, 1) ** np.array([1, random.uniform(1, 1.25), random.uniform(1, 1.4)])
    else:
        gains = np.exp(random.uniform(0, 1) * np.array([0.1, 0.08, 0.2]))
    near = cv2.resize(cv2.blur(mask.astype(np.float32), (9, 9)), picture.shape[1::-1])
    return blend(tinted(picture, gains), picture, 4 * near)


def cropped_tightly(picture: np.ndarray, mask: np.ndarray, random: np.random.Generator, into: float) -> np.ndarray:
    """Black beyond a tilted frame, whose edges may reach `into` the tongue, as a share of the picture."""
    tilt = turn(random.normal(0, 0.2))
    points = apply(tilt, np.argwhere(mask)[:, ::-1] / len(mask))
    low, high = random.uniform(-into, 0.14, (2, 2))
    (left, top), (right, bottom) = points.min(0) - low, points.max(0) + high
    frame = apply(np.linalg.inv(tilt), np.array([(left, top), (right, top), (right, bottom), (left, bottom)]))
    inside = cv2.fillConvexPoly(np.zeros(picture.shape[:2], np.uint8), (frame * len(picture)).astype(np.int32), (1,))
    return picture * inside[..., None]
