"""Things that are no tongue but sit in the frame like one.

The second pass always sees something rounded at its centre. Unless training does too, any blob passes for a tongue.
"""

import cv2
import numpy as np

from tongue_demo.photo.effects import blend, tinted
from tongue_demo.photo.geometry import Window, resample, scale, shift
from tongue_demo.training.augment.camera import log_uniform
from tongue_demo.training.augment.selfies import OutlinedPhoto, blotches

SIZE = 288
PINKS = np.array([(225, 130, 140), (200, 70, 90), (240, 180, 190), (215, 90, 160), (220, 150, 120), (200, 40, 40)])


def detail(photo: OutlinedPhoto, random: np.random.Generator) -> OutlinedPhoto | None:
    """A close look at some blob that is not the tongue: an eye, a button, one tomato."""
    step = max(1, max(photo.mask.shape) // 128)
    small = photo.picture[::step, ::step, random.integers(3)]
    level = small[tuple(random.integers(small.shape))]
    patches = (cv2.absdiff(small, np.full_like(small, level)) < random.uniform(10, 60)).view(np.uint8)
    boxes = cv2.connectedComponentsWithStats(patches if random.random() < 0.5 else 1 - patches)[2][1:, :4] * step
    for left, top, width, height in random.permutation(boxes[boxes[:, 2:].min(1) >= 3 * step])[:8]:
        centre, reach = np.array([left + width / 2, top + height / 2]), int(max(width, height))
        x, y = centre.astype(int)
        if not photo.mask[max(0, y - reach) : y + reach, max(0, x - reach) : x + reach].any():
            picture = resample(photo.picture, Window(x, y, 2 * reach).matrix(SIZE), (SIZE, SIZE))
            return _centred(recoloured(picture, random) if random.random() < 0.5 else picture, SIZE / 2)
    return None


def recoloured(picture: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """In other hues, in grey, or in the pinks of petals, toys and cloth."""
    kind = random.random()
    if kind < 0.3:
        return cv2.transform(picture, random.permutation(np.eye(3)))
    if kind < 0.5:
        return cv2.transform(picture, np.full((3, 3), 1 / 3))
    return tinted(picture, np.array([random.uniform(1, 1.3), random.uniform(0.6, 1), random.uniform(0.8, 1.5)]))


def drawing(stuff: OutlinedPhoto, tongue: OutlinedPhoto, random: np.random.Generator) -> OutlinedPhoto:
    """Shapes and letters, plain or filled with `stuff`, around a disc, a box, a flower or a tongue's bare outline."""
    picture = _filling(stuff, random)
    for _ in range(int(log_uniform(random, 1, 40)) - 1):
        x, y, width, height = random.integers(SIZE, size=4).tolist()
        colour, thickness, kind = _colour(random).tolist(), int(random.choice([-1, -1, 2, 6])), random.random()
        if kind < 0.4:
            cv2.ellipse(picture, ((x, y), (width / 2, height / 2), x * y), colour, thickness, cv2.LINE_AA)
        elif kind < 0.7:
            cv2.rectangle(picture, (x, y), (x + width // 2, y + height // 2), colour, thickness)
        else:
            cv2.putText(picture, f"{x * y:x}", (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.4 + width / 120, colour, 2)
    reach = SIZE * random.uniform(0.45, 0.7)
    shape = _shape(tongue, reach, random)
    if random.random() < 0.4:  # an edge or a shadow
        picture = blend(picture, picture // 5, cv2.blur(shape, (int(random.integers(5, 40)),) * 2) / 128)
    picture = blend(picture, _filling(stuff, random), cv2.blur(shape, (int(random.integers(1, 8)),) * 2) / 255)
    if random.random() < 0.35:
        coarse = cv2.resize(picture, (int(log_uniform(random, 20, 140)),) * 2, interpolation=cv2.INTER_AREA)
        picture = cv2.resize(coarse, (SIZE, SIZE))
    return _centred(picture, reach)


def _shape(tongue: OutlinedPhoto, reach: float, random: np.random.Generator) -> np.ndarray:
    kind, shape = random.random(), np.zeros((SIZE, SIZE), np.uint8)
    if kind < 0.3:
        return resample(tongue.mask, tongue.window(tongue.extent.max() * SIZE / reach).matrix(SIZE), (SIZE, SIZE))
    around = np.linspace(0, 2 * np.pi, 120)
    power = random.choice([2, 2, 3, 12])
    radius = (np.abs(np.cos(around)) ** power + np.abs(np.sin(around)) ** power) ** (-1 / power)
    if kind < 0.55:
        radius *= 1 - random.uniform(0.05, 0.5) * np.abs(np.sin(around * random.integers(2, 12) / 2))
    points = np.stack([np.cos(around) * random.uniform(0.6, 1), np.sin(around)], 1) * radius[:, None] * reach / 2
    return cv2.fillPoly(shape, [(points + SIZE / 2).astype(np.int32)], (255,))


def _filling(stuff: OutlinedPhoto, random: np.random.Generator) -> np.ndarray:
    if random.random() < 0.5:
        reach = log_uniform(random, 0.12, 0.9) * min(stuff.mask.shape)
        matrix = shift(*stuff.centre) @ scale(reach / SIZE) @ shift(-SIZE / 2, -SIZE / 2)
        picture = resample(stuff.picture, matrix, (SIZE, SIZE), outside=None)
        return tinted(picture, (_colour(random) / (np.array(cv2.mean(picture)[:3]) + 1)) ** random.random())
    shading = 1 + random.uniform(0, 0.7) ** 2 * (
        2 * blotches(random, (SIZE, SIZE), int(log_uniform(random, 2, 200))) - 1
    )
    return cv2.merge([cv2.convertScaleAbs(shading, alpha=value) for value in _colour(random)])


def _colour(random: np.random.Generator) -> np.ndarray:
    kind = random.random()
    if kind < 0.4:
        return (PINKS[random.integers(len(PINKS))] + random.normal(0, 15, 3)).clip(1, 255)
    return random.uniform(1, 255, 3) if kind < 0.7 else np.full(3, random.uniform(1, 255))


def _centred(picture: np.ndarray, reach: float) -> OutlinedPhoto:
    return OutlinedPhoto(picture, np.zeros((SIZE, SIZE), np.uint8), False, np.full(2, SIZE / 2), np.full(2, reach))
