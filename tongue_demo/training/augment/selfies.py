"""Whole faces with the tongue out, made by blending. Without them a network learns that a nose means no tongue.

Faces without a tongue get the same seams, lipstick and beards, so that none of these is a cue.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tongue_demo.photo.effects import blend, tinted
from tongue_demo.photo.geometry import Matrix, Window, bounds, resample, sample, scale, shift, turn
from tongue_demo.photo.masks import BACKGROUND, TONGUE

LIPS, JAW = slice(48, 60), slice(3, 14)  # of dlib's 68 landmarks


@dataclass(frozen=True)
class OutlinedPhoto:
    """A picture, and where its tongue, or else the thing most like one, lies."""

    picture: np.ndarray
    mask: np.ndarray
    has_tongue: bool
    centre: np.ndarray
    extent: np.ndarray  # width and height
    angle: float = 0.0  # of the tongue; the mouth is upright
    landmarks: np.ndarray | None = None
    is_face: bool = False  # then `centre` and `extent` are its mouth's

    def window(self, side: float, angle: float = 0) -> Window:
        return Window(self.centre[0], self.centre[1], side, angle)


def blotches(random: np.random.Generator, shape: tuple[int, ...], cells: int) -> np.ndarray:
    """Smooth noise in about 0..1."""
    return cv2.resize(random.random((cells, cells), np.float32), (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def oval(shape: tuple[int, ...], centre: np.ndarray, radii: np.ndarray, edge: float) -> np.ndarray:
    """1 inside an ellipse, falling to 0 over the outer `edge` of its radius."""
    x, y = (
        ((np.arange(n, dtype=np.float32) - c) / r) ** 2 for n, c, r in zip(shape[1::-1], centre, radii, strict=True)
    )
    return ((1 - np.sqrt(x + y[:, None])) / edge).clip(0, 1)


def make_selfie(
    face: OutlinedPhoto, donor: OutlinedPhoto, random: np.random.Generator, whole_mouth: bool
) -> OutlinedPhoto:
    """`face` with the donor's whole mouth, or with its tongue alone between the face's own lips."""
    width = float(face.extent[0])
    left, top, right, bottom = bounds(face.centre[None], face.picture.shape[1::-1], 1.6 * width)
    patch, mouth = face.picture[top:bottom, left:right], face.centre - (left, top)
    if face.landmarks is not None:
        patch = _groom(patch, face.landmarks - (left, top), random)
    aside = not whole_mouth and random.random() < 0.45
    angle = (
        random.choice([-1, 1]) * random.uniform(0.4, 1.8) if aside else random.normal(0, 0.03 if whole_mouth else 0.12)
    )
    breadth = width * (
        random.uniform(0.6 if whole_mouth else 0.42, 0.88) if donor.has_tongue else random.uniform(0.8, 1.1)
    )
    length = breadth * donor.extent[1] / donor.extent[0] * random.uniform(0.8 if whole_mouth else 0.55, 1.1)
    root = mouth + (math.sin(angle) * width * 0.12, random.uniform(-0.12, 0.02) * width)
    centre = root + np.array([math.sin(angle), math.cos(angle)]) * length * (0.45 if donor.has_tongue else 0)
    mirror = random.choice([-1, 1])
    to_donor = shift(*donor.centre) @ scale(*donor.extent / (mirror * breadth, length)) @ turn(-angle) @ shift(*-centre)
    size = patch.shape[1], patch.shape[0]
    over = resample(donor.picture, to_donor, size, outside=None)
    outline = sample(donor.mask, to_donor, size, nearest=True)
    if whole_mouth:
        radii = np.array([max(0.75 * width, 0.9 * breadth), 0.55 * length + 0.38 * width])
        in_donor = 2 * cv2.blur(sample(np.ones_like(donor.mask), to_donor, size).astype(np.float32), (13, 13)) - 1
        alpha = oval(patch.shape, centre - (0, 0.08 * width), radii, 0.35) * in_donor.clip(0, 1)
        patch = _graft_mouth(patch, over, outline, alpha, random)
    else:
        patch, outline = _graft_tongue(patch, over, outline, turn(-angle) @ shift(*-root), length, random)
    picture, mask = face.picture.copy(), np.zeros_like(face.mask)
    picture[top:bottom, left:right], mask[top:bottom, left:right] = patch, outline
    extent = np.array([breadth, length])
    return OutlinedPhoto(picture, mask, donor.has_tongue, centre + (left, top), extent, angle)


def _groom(patch: np.ndarray, landmarks: np.ndarray, random: np.random.Generator) -> np.ndarray:
    def region(points: np.ndarray, softness: float) -> np.ndarray:
        filled = cv2.fillPoly(np.zeros(patch.shape[:2], np.float32), [points.astype(np.int32)], (1,))
        return cv2.GaussianBlur(filled, (0, 0), softness)

    lips = region(landmarks[LIPS], 1.2)
    if random.random() < 0.2:
        hair = region(landmarks[JAW], 4) * (1 - lips) * (0.6 + 0.5 * blotches(random, patch.shape, 200))
        patch = blend(patch, patch // 5, hair * random.uniform(0.4, 1))
    if random.random() < 0.3:
        lipstick = np.array([random.uniform(0.8, 1.25), random.uniform(0.3, 0.95), random.uniform(0.5, 1.15)])
        patch = blend(patch, tinted(patch, lipstick), lips * (1 - region(landmarks[60:], 1)))
    return patch


def _graft_mouth(
    patch: np.ndarray, over: np.ndarray, outline: np.ndarray, alpha: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    seam = ((alpha > 0) & (alpha < 0.8) & (outline == BACKGROUND)).astype(np.uint8)
    gains = (np.array(cv2.mean(patch, seam)[:3]) + 1) / (np.array(cv2.mean(over, seam)[:3]) + 1)
    tongue = cv2.GaussianBlur(outline, (0, 0), 1.5) / 255
    matched = blend(tinted(over, gains), tinted(over, gains ** random.uniform(0.2, 1)), tongue)
    return blend(patch, matched, np.maximum(alpha, 2 * tongue))


def _graft_tongue(
    patch: np.ndarray,
    over: np.ndarray,
    outline: np.ndarray,
    to_root: Matrix,
    length: float,
    random: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    rows, columns = np.indices(outline.shape, np.float32)
    along = (to_root[1, 0] * columns + to_root[1, 1] * rows + to_root[1, 2]) / length
    tongue = cv2.GaussianBlur(((outline == TONGUE) & (along > 0)).astype(np.float32), (0, 0), random.uniform(0.5, 1.2))
    shadow = np.roll(cv2.GaussianBlur(tongue, (0, 0), random.uniform(2, 5)), random.integers(0, 5), axis=0)
    patch = blend(patch, patch // 4, shadow * random.uniform(0, 0.9))
    brightness = (np.mean(cv2.mean(patch)[:3]) + 1) / (np.mean(cv2.mean(over, outline)[:3]) + 1)
    over = tinted(
        over, brightness ** random.uniform(0.4, 1) * np.exp(random.normal(0, 0.05, 3) + random.normal(0, 0.1))
    )
    over = blend(over, over // 4, (1 - along / random.uniform(0.1, 0.4)) * random.uniform(0, 0.9))  # the lip's shadow
    return blend(patch, over, tongue), np.where(tongue > 0.5, TONGUE, BACKGROUND).astype(np.uint8)
