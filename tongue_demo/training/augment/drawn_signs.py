"""Signs painted into a clean, upright tongue. Each painter returns the picture, the outline and where it painted."""

from collections.abc import Callable

import cv2
import numpy as np

from tongue_demo.photo.effects import blurred
from tongue_demo.photo.geometry import depth

Painted = tuple[np.ndarray, np.ndarray, np.ndarray]
CANVAS = 768  # strokes are drawn this large, and then shrunk


def fissures(picture: np.ndarray, mask: np.ndarray, random: np.random.Generator, strength: float) -> Painted:
    """Grooves with a dark red floor and a lit lip, down the middle and branching from it."""
    strokes = np.zeros((CANVAS, CANVAS), np.uint8)
    left, top, width, height = np.multiply(cv2.boundingRect(mask.view(np.uint8)), CANVAS / len(mask))

    def crack(start: np.ndarray, heading: float, length: float, breadth: float, thickest: float = 0.15) -> np.ndarray:
        steps = max(6, int(length / 3))
        turns = _wander(random, steps, 7) * 0.17 + _wander(random, steps, 1.6) * 0.33
        turns += heading - turns.mean()
        points = start + np.cumsum(3 * np.stack([np.sin(turns), np.cos(turns)], 1), 0)
        widths = np.sin(np.linspace(thickest, 3.1, steps)) ** 0.8 * (1 + 0.33 * _wander(random, steps, 4)).clip(0.25)
        for one, other, share in zip(points, points[1:], widths, strict=False):
            begin, end = np.array([one, other], np.int32).tolist()
            cv2.line(strokes, begin, end, (min(255, 40 + 200 * share),), max(1, round(breadth * share)), cv2.LINE_AA)
        return points

    middle = np.array([left + width * random.normal(0.5, 0.015), top + height * random.uniform(0.14, 0.26)])
    spine = crack(
        middle,
        random.normal(0, 0.03),
        height * random.uniform(0.32, 0.45) * (1 + 0.35 * strength),
        2.5 + 3.5 * strength,
    )
    branches = round(random.uniform(6, 16) * strength)
    for number in range(branches):  # spaced like the veins of a leaf, so that they do not cross
        side, place = (-1) ** number, int(len(spine) * (0.12 + 0.8 * (number + random.random()) / branches))
        length, breadth = width * random.uniform(0.06, 0.19), random.uniform(2, 2.5 + 1.3 * strength)
        if random.random() < 0.4:
            start = spine[place] + (side * width * random.uniform(0.14, 0.27), -length / 2)
            crack(start, -side * random.normal(0.25, 0.2), length, 0.8 * breadth)
        else:
            crack(spine[place], side * random.normal(1.95, 0.15), length, breadth, thickest=1.2)
    unit = len(mask) / 256
    groove = _shrunk(strokes, mask) * (depth(mask) * 7 - 0.8).clip(0, 1)
    valley = blurred(groove, 1.1 * unit) + 2.2 * blurred(groove, 3.5 * unit)
    slope = cv2.Sobel(valley, cv2.CV_32F, 0, 1) + cv2.Sobel(valley, cv2.CV_32F, 1, 0) / 2
    shaded = _dyed(picture * (1 - 0.04 * unit * slope)[..., None], (0.92, 0.82, 0.83), 3.2 * blurred(groove, 3 * unit))
    floor = blurred(groove, 0.55 * unit) * (1 + 0.22 * _noise(random, mask, 0.8 * unit))
    shaded = _dyed(shaded, (0.74, 0.58, 0.59), floor * (0.6 + 0.45 * strength))
    return _bytes(shaded), mask, blurred(groove, unit) > 0.1


def spots(picture: np.ndarray, mask: np.ndarray, random: np.random.Generator, strength: float) -> Painted:
    """Red papillae of uneven size, crowding towards the tip and the sides."""
    inwards, rows = depth(mask), np.linspace(0, 1, len(mask))[:, None]
    chances = ((inwards > 0.07) * rows**3 * (1.15 - inwards)).ravel().astype(float)
    dots, shine = np.zeros((2, CANVAS, CANVAS), np.uint8)
    for index in random.choice(len(chances), round(40 + 190 * strength), p=chances / chances.sum()):
        y, x = np.multiply(divmod(index, len(mask)), CANVAS / len(mask)).tolist()
        size, tone = 4.5 + random.gamma(2, 1.1), random.uniform(130, 255)
        cv2.ellipse(
            dots, ((x, y), (size, size * random.uniform(1, 1.35)), random.uniform(0, 180)), (tone,), -1, cv2.LINE_AA
        )
        cv2.circle(shine, (round(x - 1), round(y - size / 3)), 1, (random.uniform(0, 160),), -1, cv2.LINE_AA)
    unit = len(mask) / 256
    redness = blurred(_shrunk(dots, mask), 0.55 * unit)
    shaded = _dyed(picture, (0.92, 0.6, 0.64), redness * (0.7 + 0.4 * strength)) + 50 * _shrunk(shine, mask)[..., None]
    return _bytes(shaded), mask, blurred(redness, 0.6 * unit) > 0.13


def peeling(picture: np.ndarray, mask: np.ndarray, random: np.random.Generator, strength: float) -> Painted:
    """Smooth islands in the body's own colour, with a ragged, raised border."""
    inwards, unit = depth(mask), len(mask) / 256
    rows, columns = np.indices(mask.shape)
    centres = random.choice(
        np.argwhere((inwards > 0.35) & (inwards < 0.8)), random.integers(1, 3) + round(2 * strength)
    )
    reach = [
        random.uniform(13, 20 + 14 * strength) - np.hypot((rows - y) * random.uniform(0.65, 1), columns - x) / unit
        for y, x in centres
    ]
    ragged = sum(amount * _noise(random, mask, grain * unit) for grain, amount in ((7, 3.5), (2.2, 1.1), (0.7, 0.5)))
    inside = np.minimum(np.max(reach, 0) + ragged, (inwards - 0.1) * 100)
    redness = picture[..., 0] / (picture[..., 1] + 1.0)
    body = np.median(picture[mask & (redness >= np.quantile(redness[mask], 0.7))], 0) * (1.04, 1, 1.01)
    light = blurred(picture.mean(2), 9 * unit)
    bare = body * ((light / np.median(light[mask])) ** 0.8)[..., None] + 0.4 * (picture - blurred(picture, 5 * unit))
    mottling = 0.4 + 0.2 * _noise(random, mask, 4 * unit) + 0.14 * _noise(random, mask, 0.8 * unit)
    bare = _dyed(bare * (1.04, 1.12, 1.1), (0.93, 0.77, 0.79), mottling + 0.45 * np.exp(-inside.clip(0) / 5))
    bare += (30 * (_noise(random, mask, 0.6 * unit) + _noise(random, mask, 6 * unit) - 2.2).clip(0, 1.5))[..., None]
    border = np.exp(-np.abs(inside + 2) / 2.2) * (0.7 + 0.3 * _noise(random, mask, 5 * unit)) * (inwards > 0.12)
    coated = picture + border[..., None] * (8, 13, 10)
    # In places the edge is a step, and in others the coating has begun to grow back.
    softness = 2 + 7 * (_noise(random, mask, 11 * unit) + 0.3).clip(0, 1.3)
    bared = ((inside + 0.22 * softness * _noise(random, mask, 0.6 * unit)) / softness + 0.5).clip(0, 1)
    return (
        _bytes(coated + (bare - coated) * (bared * (0.55 + 0.4 * strength))[..., None]),
        mask,
        inside > 0,
    )


def tooth_marks(picture: np.ndarray, mask: np.ndarray, random: np.random.Generator, strength: float) -> Painted:
    """The rim is pressed in between rounded lobes, and each dent holds a shadow."""
    unit = len(mask) / 256
    rows, columns = np.indices(mask.shape, np.float32)
    y, x = np.argwhere(mask).mean(0)
    angle, radius = np.arctan2(columns - x, rows - y), np.hypot(columns - x, rows - y).clip(1)  # 0 at the tip
    inside = depth(mask) * cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 5).max() / unit
    dents = np.zeros(mask.shape, np.float32)
    for side in (-1, 1):
        places = np.cumsum(random.uniform(0.25, 0.33, 2 + round(random.uniform(0, 2.6) * strength))) + random.uniform(
            0.1, 0.45
        )
        for place in places:
            profile = np.exp(-((np.abs(angle - side * place) / random.uniform(0.06, 0.085)) ** 1.6))
            dents = np.maximum(dents, profile * random.uniform(0.6, 1))
    pressed = dents * (2.5 + 4.5 * strength) * np.exp(-((inside / 16) ** 2)) * unit / radius
    xs, ys = [(each + (each - centre) * pressed).astype(np.float32) for each, centre in ((columns, x), (rows, y))]
    dented = cv2.remap(mask.astype(np.float32), xs, ys, cv2.INTER_LINEAR) > 0.5
    shadow = dents * np.exp(-(((inside - 3) / np.where(inside > 3, 9 + 5 * strength, 4)) ** 2))
    shaded = _dyed(cv2.remap(picture, xs, ys, cv2.INTER_CUBIC), (0.84, 0.72, 0.75), shadow * (0.6 + 0.5 * strength))
    return _bytes(shaded), dented, (shadow > 0.14) & dented


PAINTERS: dict[str, Callable[[np.ndarray, np.ndarray, np.random.Generator, float], Painted]] = {
    painter.__name__: painter for painter in (tooth_marks, peeling, fissures, spots)
}


def _noise(random: np.random.Generator, like: np.ndarray, grain: float) -> np.ndarray:
    noise = blurred(random.standard_normal(like.shape), grain)
    return noise / noise.std()


def _wander(random: np.random.Generator, steps: int, grain: float) -> np.ndarray:
    return _noise(random, np.empty((steps + 100, 1)), grain)[50:-50, 0]


def _shrunk(strokes: np.ndarray, like: np.ndarray) -> np.ndarray:
    return cv2.resize(strokes, like.shape, interpolation=cv2.INTER_AREA).astype(np.float32) / 255


def _dyed(picture: np.ndarray, gains: tuple[float, float, float], amount: np.ndarray) -> np.ndarray:
    return picture * (1 + np.subtract(gains, 1) * amount.clip(0, 1)[..., None])


def _bytes(picture: np.ndarray) -> np.ndarray:
    return picture.clip(0, 255).astype(np.uint8)
