"""What `analyze` returns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np

from tongue_demo.features import FEATURES, ORDINARY
from tongue_demo.photo.geometry import Box, shift
from tongue_demo.pipeline import sentence
from tongue_demo.pipeline.marks import Mark, Marking
from tongue_demo.pipeline.measure import measure
from tongue_demo.pipeline.outline import Outline
from tongue_demo.pipeline.quality import Quality
from tongue_demo.pipeline.readings import Reading
from tongue_demo.texts import LANGUAGES, text


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    box: Box  # left, top, right, bottom in the upright photo's full-size pixels
    crop: np.ndarray  # that box as RGB uint8, possibly scaled
    mask: np.ndarray  # bool, the crop's height and width
    readings: dict[str, Reading]
    warning_codes: list[str]
    quality: Quality  # the figures behind the warnings
    photo_size: tuple[int, int]
    angle: float  # from root to tip: degrees from straight down, towards the right
    route: str  # what located the tongue: "whole_frame", "landmarks", "face_box" or "given"
    landmarks: np.ndarray | None  # dlib's 68 points, on the "landmarks" route
    segmenter: str
    timings: dict[str, float]  # milliseconds per step
    weights_version: str
    outline: Outline  # which can be drawn at any scale
    _marking: Marking
    _explain: Callable[[str, int, str], np.ndarray]

    @property
    def warnings(self) -> list[str]:
        """What is wrong with the photo, and how to retake it."""
        return [text("en", f"warnings.{code}") for code in self.warning_codes]

    @property
    def standing_out(self) -> list[str]:
        """The features whose reading is sure and is not the ordinary class."""
        return [name for name, each in self.readings.items() if not each.uncertain and each.label != ORDINARY[name]]

    @cached_property
    def marks(self) -> dict[str, Mark]:
        """Where each sign and the coating were seen."""
        return self._marking.marks()

    @cached_property
    def measurements(self) -> dict[str, Any]:
        picture, mask, _ = self._marking.upright
        return measure(picture, mask, self._marking.fields["coating"] > 0) | {
            "coated_share": self.marks["coating"].share
        }

    def summary(self, language: str = "en") -> str:
        """The conventional sentence, from the sure readings; then the names of the uncertain ones."""
        parts = sentence.description(self.readings, language), sentence.doubts(self.readings, language)
        return text(language, "sentence.gap").join(filter(None, parts))

    def photo_mask(self) -> np.ndarray:
        """The mask on the whole upright photo, at its full size."""
        left, top, right, bottom = self.box
        mask = np.zeros(self.photo_size[::-1], bool)
        mask[top:bottom, left:right] = self.outline.mask(shift(left, top), (right - left, bottom - top))
        return mask

    @property
    def cutout(self) -> np.ndarray:
        """The crop as RGBA, with all but the tongue removed."""
        return np.dstack([self.crop, np.full(self.mask.shape, 255, np.uint8)]) * self.mask[..., None]

    def heatmap(self, feature: str, label: str | None = None, method: str = "gradcam") -> np.ndarray:
        """The evidence for `label`, by default the most probable class: 0..1 on the tongue, in the mask's shape."""
        if feature not in FEATURES:
            raise ValueError(f"Unknown feature {feature!r}. Choose from: {', '.join(FEATURES)}.")
        label = label or self.readings[feature].label
        if label not in FEATURES[feature]:
            raise ValueError(f"{feature} has no class {label!r}. Choose from: {', '.join(FEATURES[feature])}.")
        return self._explain(feature, FEATURES[feature].index(label), method)

    def __repr__(self) -> str:
        return f"<Analysis: {self.summary()}>"

    def _repr_html_(self) -> str:
        """What a notebook shows. Looked up by name, since rendering otherwise builds on the pipeline."""
        return import_module("tongue_demo.render.report").notebook_view(self)

    def to_dict(self) -> dict[str, Any]:
        """Everything but the pixels, as plain JSON."""
        return {
            "box": list(self.box),
            "readings": {feature: reading.to_dict() for feature, reading in self.readings.items()},
            "summary": {language: self.summary(language) for language in LANGUAGES},
            "not_assessed": ["sublingual_veins", "movement", "vitality"],
            "marks": {name: mark.to_dict() for name, mark in self.marks.items()},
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
