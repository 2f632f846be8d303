"""What `analyze` returns."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from tongue_demo.features import FEATURES, ORDINARY
from tongue_demo.photo.geometry import Box
from tongue_demo.pipeline.measure import measure
from tongue_demo.pipeline.outline import Upright
from tongue_demo.pipeline.quality import Quality
from tongue_demo.texts import text


@dataclass(frozen=True)
class Reading:
    label: str  # the most probable class
    probabilities: dict[str, float]
    uncertain: bool  # show `likeliest` instead of stating `label`
    label_source: str  # who made the training labels: "model", "people_in_part", "people" or "unstated"
    test_score: dict[str, Any] | None  # accuracy, macro_f1, majority and photos, against those labels
    unlearned: tuple[str, ...]  # classes with too few training photos: a low probability does not rule them out

    @property
    def confidence(self) -> float:
        return self.probabilities[self.label]

    @property
    def likeliest(self) -> list[str]:
        """The two most probable classes."""
        return sorted(self.probabilities, key=lambda name: -self.probabilities[name])[:2]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {
            "unlearned": [*self.unlearned],
            "confidence": self.confidence,
            "likeliest": self.likeliest,
        }


@dataclass(frozen=True, eq=False)
class Analysis:
    box: Box  # left, top, right, bottom in the upright photo's full-size pixels
    crop: np.ndarray = field(repr=False)  # that box as RGB uint8, possibly scaled
    mask: np.ndarray = field(repr=False)  # bool, the crop's height and width
    readings: dict[str, Reading]
    warning_codes: list[str]
    quality: Quality = field(repr=False)  # the figures behind the warnings
    photo_size: tuple[int, int]
    angle: float  # from root to tip: degrees from straight down, towards the right
    route: str  # what located the tongue: "whole_frame", "landmarks" or "face_box"
    landmarks: np.ndarray | None = field(repr=False)  # dlib's 68 points, on the "landmarks" route
    segmenter: str
    timings: dict[str, float]  # milliseconds per step
    weights_version: str
    _upright: Upright = field(repr=False)
    _explain: Callable[[str, int, str], np.ndarray] = field(repr=False)

    @property
    def warnings(self) -> list[str]:
        """What is wrong with the photo, and how to retake it."""
        return [text("en", f"warnings.{code}") for code in self.warning_codes]

    @property
    def standing_out(self) -> list[str]:
        """The features whose reading is sure and is not the ordinary class."""
        return [name for name, each in self.readings.items() if not each.uncertain and each.label != ORDINARY[name]]

    @cached_property
    def measurements(self) -> dict[str, Any]:
        return measure(self._upright.picture, self._upright.mask)

    @property
    def cutout(self) -> np.ndarray:
        """The crop as RGBA, with all but the tongue removed."""
        return np.dstack([self.crop, np.full(self.mask.shape, 255, np.uint8)]) * self.mask[..., None]

    def heatmap(self, feature: str, label: str | None = None, method: str = "gradcam") -> np.ndarray:
        """Where the evidence for `label`, by default the most probable class, lies: 0..1, in the mask's shape."""
        if feature not in FEATURES:
            raise ValueError(f"Unknown feature {feature!r}. Choose from: {', '.join(FEATURES)}.")
        label = label or self.readings[feature].label
        if label not in FEATURES[feature]:
            raise ValueError(f"{feature} has no class {label!r}. Choose from: {', '.join(FEATURES[feature])}.")
        return self._explain(feature, FEATURES[feature].index(label), method)

    def to_dict(self) -> dict[str, Any]:
        """Everything but the pixels, as plain JSON."""
        return {
            "box": list(self.box),
            "readings": {feature: reading.to_dict() for feature, reading in self.readings.items()},
            "warnings": self.warnings,
            "warning_codes": self.warning_codes,
            "measurements": self.measurements,
            "photo_size": list(self.photo_size),
            "angle": self.angle,
            "route": self.route,
            "landmarks": None if self.landmarks is None else self.landmarks.round(1).tolist(),
            "segmenter": self.segmenter,
            "timings": self.timings,
            "weights_version": self.weights_version,
        }
