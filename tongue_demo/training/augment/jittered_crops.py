"""The classifier's training pictures: the pipeline's own crops, jittered and distorted."""

import math
from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from tongue_demo.data.corpus import PHONE_SOURCES, SORE_SOURCES
from tongue_demo.photo.effects import blend, tinted
from tongue_demo.photo.geometry import Matrix, resample, sample, scale, shift, turn
from tongue_demo.training.augment.camera import degrade, from_afar, log_uniform
from tongue_demo.training.augment.distortions import distort
from tongue_demo.training.augment.surroundings import cropped_tightly, with_other_skin
from tongue_demo.training.crops import MASK_SIZE, Crop, labelled_from_phones

# Each kind's share of the draws. Within a kind, a source's share grows more slowly than its size.
KINDS = {"labelled": 0.73, "top": 0.11, "side": 0.055, "under": 0.035, "inside": 0.035, "none": 0.035}
SOURCE_POWER, UNLABELLED_SOURCE_POWER, PHONE_WEIGHT, WHOLE_FRAME_WEIGHT = 0.6, 0.4, 2.5, 0.4
# Wrong views come mostly from tight photos of sores, and look-alikes from tiny ones. None of that may tell the view.
TRANSPLANTED, FROM_AFAR = 0.35, 0.12  # shares of the unlabelled crops
CROPPED_TIGHTLY, OTHER_SKIN = 0.3, 0.25  # shares of the top views


class JitteredCrops:
    def __init__(
        self, crops: Sequence[Crop], targets: np.ndarray, size: int, harshness: Sequence[float], clean_size: int = 0
    ) -> None:
        """Each draw is one photo, seen once per `harshness`, and undistorted at any `clean_size` for a teacher."""
        self.crops, self.targets = crops, targets
        self.harshness, self.clean_size = harshness, clean_size
        self.chances = draw_chances(crops)
        self.jitter = Jitter(crops, size)

    def __call__(self, random: np.random.Generator) -> tuple[np.ndarray, ...]:
        """The targets; the masks, distortions and pictures, stacked by `harshness`; and any clean picture."""
        index = random.choice(len(self.crops), p=self.chances)
        crop = self.crops[index]
        looks = [self.jitter.look(crop, often, random) for often in self.harshness]
        clean = [_cut(crop, _jitter(crop, random), self.clean_size)] if self.clean_size else []
        return self.targets[index], *(np.stack(part) for part in zip(*looks, strict=True)), *clean


class Jitter:
    def __init__(self, crops: Sequence[Crop], size: int) -> None:
        """`crops` lend each other their surfaces."""
        self.size = size
        ordinary = labelled_from_phones(crops)
        sore = [crop for crop in crops if crop.sample.source in SORE_SOURCES and _lends_a_surface(crop)]
        self.donors = {"top": sore, "side": ordinary, "inside": ordinary}

    def look(self, crop: Crop, often: float, random: np.random.Generator) -> tuple[np.ndarray, ...]:
        """Its mask, DISTORTIONS and picture."""
        jitter = _jitter(crop, random)
        picture, mask = _cut(crop, jitter, self.size), _mask(crop, jitter)
        tongue = mask if mask.any() and crop.sample.has_tongue else None
        if mask.any() and not crop.sample.labels:
            if (donors := self.donors.get(crop.sample.view)) and random.random() < TRANSPLANTED:
                picture = self._transplant(donors[random.integers(len(donors))], picture, mask, random)
            if random.random() < FROM_AFAR:
                picture = from_afar(picture, random, round(log_uniform(random, 24, 80)))
        if tongue is not None and often and random.random() < OTHER_SKIN:
            picture = with_other_skin(picture, tongue, random)
        picture, distortions = distort(picture, tongue, random, often)
        if tongue is not None and often and random.random() < CROPPED_TIGHTLY:
            picture = cropped_tightly(picture, tongue, random, into=0.01 if crop.sample.labels else 0.06)
        return mask, distortions, degrade(picture, random, most_blur=0.8, least_quality=70)

    def _transplant(
        self, donor: Crop, picture: np.ndarray, mask: np.ndarray, random: np.random.Generator
    ) -> np.ndarray:
        jitter = _jitter(donor, random)
        surface, both = _cut(donor, jitter, self.size), mask & _mask(donor, jitter)
        alpha = cv2.resize(2 * cv2.blur(both.astype(np.float32), (13, 13)) - 1, (self.size, self.size))
        here, there = (np.add(cv2.mean(each, (alpha > 0).view(np.uint8))[:3], 1) for each in (picture, surface))
        return blend(picture, tinted(surface, (here / there) ** random.uniform(0.3, 1)), alpha)


def draw_chances(crops: Sequence[Crop]) -> np.ndarray:
    groups = [("labelled" if c.sample.labels else c.sample.view, c.sample.source, bool(c.mask.any())) for c in crops]
    sizes = Counter(groups)
    weights = np.array([_weight(*group, sizes[group]) for group in groups])
    kinds = np.array([kind for kind, *_ in groups])
    for kind in set(kinds):
        weights[kinds == kind] *= KINDS[kind] / weights[kinds == kind].sum()
    return weights / weights.sum()


def _weight(kind: str, source: str, outlined: bool, size: int) -> float:
    """Of one crop in a group of `size`."""
    if kind == "labelled":
        return size ** (SOURCE_POWER - 1) * (PHONE_WEIGHT if source in PHONE_SOURCES else 1)
    return size ** (UNLABELLED_SOURCE_POWER - 1) * (1 if outlined else WHOLE_FRAME_WEIGHT)


def _lends_a_surface(crop: Crop) -> bool:
    """An outline that hardly fills its window often holds teeth."""
    return crop.sample.view in ("top", "side") and bool(crop.mask.mean() > 0.45)


def _jitter(crop: Crop, random: np.random.Generator) -> Matrix:
    """Slight where there are labels, since shape is one. A whole frame is also looked into."""
    reach = 1 if crop.sample.labels else 2.2
    zoom, stretch = math.exp(random.normal(0, 0.05 * reach)), math.exp(random.normal(0, 0.015 * reach**2))
    zoom *= 1 if crop.mask.any() else log_uniform(random, 0.55, 1)
    return (
        shift(*(0.5 + random.normal(0, 0.02 * reach, 2)))
        @ turn(random.normal(0, 0.12 * reach**0.5))
        @ scale(zoom * stretch * random.choice([-1, 1]), zoom / stretch)
        @ shift(-0.5, -0.5)
    )


def _cut(crop: Crop, jitter: Matrix, size: int) -> np.ndarray:
    return resample(crop.picture, crop.window.matrix(1) @ jitter @ scale(1 / size), (size, size))


def _mask(crop: Crop, jitter: Matrix) -> np.ndarray:
    return sample(crop.mask.view(np.uint8), scale(MASK_SIZE) @ jitter @ scale(1 / MASK_SIZE), (MASK_SIZE, MASK_SIZE))
