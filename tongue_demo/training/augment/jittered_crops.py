"""The classifier's training pictures: the pipeline's own crops, jittered."""

import math
from collections.abc import Sequence

import numpy as np

from tongue_demo.data.corpus import PHONE_SOURCES
from tongue_demo.photo.geometry import resample, sample, scale, shift, turn
from tongue_demo.training.augment.camera import degrade
from tongue_demo.training.crops import MASK_SIZE, Crop
from tongue_demo.training.targets import target


class JitteredCrops:
    def __init__(self, crops: Sequence[Crop], features: Sequence[str], sizes: Sequence[int], soft: bool) -> None:
        """Each view comes at all `sizes`. Only the first is degraded: a teacher sees the clean picture."""
        self.crops, self.sizes = crops, sizes
        self.targets = np.array([np.concatenate([target(c.sample, f, soft) for f in features]) for c in crops])
        self.lots = [
            index for index, crop in enumerate(crops) for _ in range(1 + (crop.sample.source in PHONE_SOURCES))
        ]

    def __call__(self, random: np.random.Generator) -> tuple[np.ndarray, ...]:
        """Targets, the mask, and the pictures."""
        index = self.lots[random.integers(len(self.lots))]
        crop = self.crops[index]
        zoom, stretch = math.exp(random.normal(0, 0.05)), math.exp(random.normal(0, 0.015))  # shape is a label
        jitter = (
            shift(*(0.5 + random.normal(0, 0.02, 2)))
            @ turn(random.normal(0, 0.12))
            @ scale(zoom * stretch * random.choice([-1, 1]), zoom / stretch)
            @ shift(-0.5, -0.5)
        )
        to_photo = crop.window.matrix(1) @ jitter
        first, *others = (resample(crop.picture, to_photo @ scale(1 / size), (size, size)) for size in self.sizes)
        mask = sample(
            crop.mask.view(np.uint8), scale(MASK_SIZE) @ jitter @ scale(1 / MASK_SIZE), (MASK_SIZE, MASK_SIZE)
        )
        return self.targets[index], mask, degrade(first, random, most_blur=0.8, least_quality=70), *others
