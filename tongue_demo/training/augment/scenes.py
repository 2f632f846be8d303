"""The segmenter's training pictures: every framing of every photo, with its mask."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from tongue_demo.photo.effects import blend, shaken, tinted
from tongue_demo.photo.geometry import Matrix, Window, pitch, resample, sample, scale, shift
from tongue_demo.photo.masks import BACKGROUND, TONGUE, UNKNOWN
from tongue_demo.training.augment.camera import degrade, from_afar, log_uniform
from tongue_demo.training.augment.decoys import detail, drawing, recoloured
from tongue_demo.training.augment.selfies import OutlinedPhoto, blotches, make_selfie, oval
from tongue_demo.training.outlined_photos import FACE_SOURCES, LOOK_ALIKES

BEYOND_PHOTO = 1  # a mask value that marks where a scene reaches past its photo
MIX = {
    "tongue": 0.42,
    "tongue graft": 0.075,
    "mouth graft": 0.06,
    "shut graft": 0.025,
    "face": 0.04,
    "look-alike": 0.19,
    "other": 0.07,
    "detail": 0.07,
    "drawing": 0.05,
}
MOUTH_SOURCES = (*FACE_SOURCES, "chinrest", "mouths", "web", "forum")
STAINS = ((40, 30, 25), (110, 75, 40), (205, 180, 90), (235, 230, 215), (110, 70, 120), (190, 50, 60))


class Scenes:
    def __init__(self, photos: Sequence[tuple[str, OutlinedPhoto]], size: int, any_way_up: bool) -> None:
        """`photos` come with their sources, which are drawn about equally often whatever their size."""
        self.size, self.any_way_up = size, any_way_up
        self.tongues: dict[str, list[OutlinedPhoto]] = defaultdict(list)
        self.others: dict[str, list[OutlinedPhoto]] = defaultdict(list)
        for source, photo in photos:
            (self.tongues if photo.has_tongue else self.others)[source].append(photo)
        self.look_alikes = self.others.pop(LOOK_ALIKES, [])
        faces = {source: [each for each in group if each.is_face] for source, group in self.others.items()}
        self.faces = {source: group for source, group in faces.items() if group}
        self.shut_mouths = self.faces | {source: self.others[source] for source in self.others.keys() & {"chinrest"}}
        self.clutter = {source: group for source, group in self.others.items() if source not in MOUTH_SOURCES}
        outlined = {source: [each for each in group if _is_outlined(each)] for source, group in self.tongues.items()}
        self.outlined = {source: group for source, group in outlined.items() if group}
        # TonguExpert's crops are too tight to lend a whole mouth.
        self.mouths = {
            source: group for source, group in self.outlined.items() if source != "tonguexpert"
        } or self.outlined

    def __call__(self, random: np.random.Generator) -> tuple[np.ndarray, ...]:
        """A picture, its mask, the angles of tongue and mouth, and whether it holds a tongue."""
        photo = self._subject(random)
        matrix = self._framing(photo, random)
        size = (self.size, self.size)
        picture = resample(photo.picture, matrix, size)
        mask = sample(photo.mask, matrix, size, outside=BEYOND_PHOTO, nearest=True)
        beyond = mask == BEYOND_PHOTO
        mask[beyond] = BACKGROUND
        if photo.has_tongue and not (mask == UNKNOWN).any():
            picture = _recolour(picture, mask, random)
        if self.clutter and beyond.any() and random.random() < 0.5:
            cv2.copyTo(self._backdrop(size, random), beyond.view(np.uint8), picture)
        if random.random() < 0.2:  # the photo ends here, even through the tongue
            turns, width = int(random.integers(4)), int(random.uniform(0.03, 0.25) * self.size)
            np.rot90(picture, turns)[:width], np.rot90(mask, turns)[:width] = 0, BACKGROUND
        # Every kind of scene comes coarse now and then, or coarseness would mean that there is no tongue.
        pixels = round(log_uniform(random, 26, 110) * pitch(matrix) * self.size / photo.extent.max())
        if random.random() < 0.35 and 24 <= pixels < self.size:
            picture = from_afar(picture, random, pixels)
        if random.random() < 0.06:
            length = random.uniform(0.02, 0.09) * photo.extent.max() / pitch(matrix)
            picture = shaken(picture, min(length, 0.1 * self.size), random.uniform(0, math.pi))
        downs = np.linalg.solve(matrix[:2, :2], [[math.sin(photo.angle), 0], [math.cos(photo.angle), 1]])
        directions = (downs / np.linalg.norm(downs, axis=0)).T.ravel().astype(np.float32)
        present = np.array(photo.has_tongue and mask.any(), np.float32)
        return degrade(picture, random, most_blur=3.0, least_quality=25), mask, directions, present

    def _subject(self, random: np.random.Generator) -> OutlinedPhoto:
        kind = random.choice(list(MIX), p=list(MIX.values()))
        if kind in ("tongue graft", "mouth graft", "shut graft", "face") and self.faces and self.outlined:
            face = _draw(self.faces, random)
            donors = {"tongue graft": self.outlined, "mouth graft": self.mouths, "shut graft": self.shut_mouths}
            face = make_selfie(
                face, _draw(donors[kind], random) if kind in donors else face, random, kind != "tongue graft"
            )
            return self._in_a_room(face, random) if self.clutter and random.random() < 0.5 else face
        if kind == "look-alike" and self.look_alikes:
            return self.look_alikes[random.integers(len(self.look_alikes))]
        if kind == "drawing" and self.clutter and self.outlined:
            return drawing(_draw(self.clutter, random), _draw(self.outlined, random), random)
        while kind == "detail" and random.random() < 0.95:
            if close := detail(
                _draw(self.others if self.others and random.random() < 0.7 else self.tongues, random), random
            ):
                return close
        if kind == "other" and self.others:
            other = _draw(self.others, random)
            return replace(other, picture=recoloured(other.picture, random)) if random.random() < 0.3 else other
        return _draw(self.tongues, random)

    def _framing(self, photo: OutlinedPhoto, random: np.random.Generator) -> Matrix:
        reach = float(photo.extent.max())
        if random.random() < 0.5:  # as in the second pass: close and upright
            side, stray = reach * log_uniform(random, 1.1, 1.8), 0.05
            angle = photo.angle + random.normal(0, 0.15)
        else:
            whole = max(photo.mask.shape)
            side = log_uniform(random, 0.75 * reach, max(1.5 * whole, 4 * reach))
            side = whole * random.uniform(0.7, 1.3) if random.random() < 0.4 else side
            stray = max(0.1, 0.45 - 0.5 * reach / side)
            angle = random.normal(0, 0.25)
            if self.any_way_up and random.random() < 0.5:
                angle = random.uniform(-math.pi, math.pi)
        x, y = photo.centre + random.uniform(-stray, stray, 2) * side
        stretch, middle = math.exp(random.normal(0, 0.08)), self.size / 2
        skew = scale(stretch * random.choice([-1, 1]), 1 / stretch)
        skew[1, 0] = random.normal(0, 0.06)
        return Window(x, y, side, angle).matrix(self.size) @ shift(middle, middle) @ skew @ shift(-middle, -middle)

    def _backdrop(self, size: tuple[int, int], random: np.random.Generator) -> np.ndarray:
        picture = _draw(self.clutter, random).picture
        part = int(min(picture.shape[:2]) * log_uniform(random, 0.05, 1))
        top, left = (random.integers(length - part + 1) for length in picture.shape[:2])
        return cv2.resize(picture[top : top + part, left : left + part, random.permutation(3)], size)

    def _in_a_room(self, face: OutlinedPhoto, random: np.random.Generator) -> OutlinedPhoto:
        height, width = face.mask.shape
        head = oval(
            (height // 8, width // 8), face.centre / 8 - (0, height / 70), np.array([width / 32, height / 20]), 0.1
        )
        picture = blend(self._backdrop((width, height), random), face.picture, cv2.resize(head, (width, height)))
        return replace(face, picture=picture)


def _is_outlined(photo: OutlinedPhoto) -> bool:
    """Whether nearly all of the outline is known."""
    return bool(np.count_nonzero(photo.mask == UNKNOWN) < 0.12 * np.count_nonzero(photo.mask == TONGUE))


def _draw(sources: dict[str, list[OutlinedPhoto]], random: np.random.Generator) -> OutlinedPhoto:
    groups = list(sources.values())
    weights = np.array([len(group) for group in groups]) ** 0.1
    group = groups[random.choice(len(groups), p=weights / weights.sum())]
    return group[random.integers(len(group))]


def _recolour(picture: np.ndarray, mask: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Now and then give the skin another tone, the tongue a rare coating, or the photo no colour or background."""
    kind = random.random()
    if kind < 0.15:
        skin = random.uniform(0.35, 1.1) ** np.array([1, random.uniform(1, 1.3), random.uniform(1, 1.5)])
        return blend(tinted(picture, skin), picture, cv2.blur(mask, (9, 9)) / 160)
    if kind > 0.97:  # a black-and-white photo is to be warned of, not refused
        return cv2.transform(picture, np.full((3, 3), 1 / 3))
    if kind > 0.89:
        ground = random.choice([np.zeros(3), np.full(3, 255), random.uniform(0, 255, 3)], p=(0.35, 0.5, 0.15))
        return blend(np.full_like(picture, ground), picture, cv2.blur(mask, (3, 3)) / 255)
    if kind < 0.27:
        inside = cv2.distanceTransform(mask, cv2.DIST_L2, 3)
        alpha = (inside / (inside.max() + 1) * 3).clip(0, 1) * blotches(random, mask.shape, int(random.integers(3, 14)))
        stain = np.array(STAINS[random.integers(len(STAINS))]) / (np.array(cv2.mean(picture, mask)[:3]) + 1)
        return blend(picture, tinted(picture, stain), alpha * random.uniform(0.6, 1.8))
    return picture
