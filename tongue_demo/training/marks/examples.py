"""The marker's training examples: real signs as the filters see them, and painted ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from tongue_demo.data.corpus import PHONE_SOURCES
from tongue_demo.data.dataset import Sample
from tongue_demo.data.opinions import agreed_labels, opinions_on
from tongue_demo.features import MARKS
from tongue_demo.parallel import each_in_order
from tongue_demo.photo.geometry import resample
from tongue_demo.pipeline.marks import SIZE, marker_input
from tongue_demo.training.augment.drawn_signs import PAINTERS
from tongue_demo.training.crops import Crop
from tongue_demo.training.marks import filters

PAINTED = 0.11  # chance that an absent sign is painted in
# TonguExpert's software draws cracks wider than they are. The power keeps its ranking, and the faintest in view.
FISSURE_FACTOR, FISSURE_POWER = 0.24, 0.62
# Where nothing was measured: by the model-labelled grade, the share of cracks, and the count and share of dents.
TYPICAL = {"light": (0.02, 4, 0.04), "severe": (0.05, 7, 0.075)}

Evidence = Callable[[np.ndarray, np.ndarray], np.ndarray]  # from a picture and its outline to cells per mark


@dataclass(frozen=True)
class Example:
    inputs: np.ndarray
    marks: np.ndarray  # a bit per mark
    known: np.ndarray  # per mark
    weight: float  # of being drawn


def make_examples(crops: Sequence[Crop], evidence_of: Evidence, seed: int) -> list[Example]:
    def make(numbered: tuple[int, Crop]) -> Example:
        number, crop = numbered
        random = np.random.default_rng([seed, number])
        picture = resample(crop.picture, crop.window.matrix(SIZE), (SIZE, SIZE))
        mask = cv2.resize(cv2.blur(crop.mask.astype(np.float32), (3, 3)), (SIZE, SIZE)) > 0.5
        labels, marks = agreed_labels(crop.sample), {}
        for sign, paint in PAINTERS.items():
            if labels.get(sign) == "absent" and random.random() < PAINTED:
                picture, mask, marks[sign] = paint(picture, mask, random, random.uniform(0.15, 1))
        evidence = evidence_of(picture, mask)
        maps = {name: cv2.resize(cells, (SIZE, SIZE)) for name, cells in zip(MARKS, evidence, strict=True)}
        marks = _filtered(crop.sample, filters.Surface(picture, mask), maps) | marks
        bits = sum((marks[name] & mask).astype(np.uint8) << index for index, name in enumerate(MARKS) if name in marks)
        weight = (0.3 + sum(each.any() for name, each in marks.items() if name != "coating")) * (
            1 + (crop.sample.source in PHONE_SOURCES) + 2 * (labels.get("peeling") == "present")
        )
        known = np.array([name in marks for name in MARKS], np.float32)
        return Example(marker_input(picture, mask, evidence), np.asarray(bits), known, weight)

    return list(each_in_order(make, list(enumerate(crops)), "marking with filters"))


def _filtered(sample: Sample, surface: filters.Surface, evidence: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The marks of which something is known."""
    labels, measured = agreed_labels(sample), sample.measured
    marks = {sign: np.zeros_like(surface.mask) for sign in PAINTERS if labels.get(sign) == "absent"}
    marks["coating"] = filters.coating(surface)
    typical = {sign: TYPICAL.get(opinions_on(sample, sign).get("model", ""), TYPICAL["light"]) for sign in PAINTERS}
    if share := measured.get("fissure_share"):
        marks["fissures"] = filters.fissures(surface, evidence["fissures"], FISSURE_FACTOR * share**FISSURE_POWER)
    elif not measured and labels.get("fissures") == "present":
        marks["fissures"] = filters.fissures(surface, evidence["fissures"], typical["fissures"][0])
    if count := int(measured.get("tooth_mark_count", 0)):
        marks["tooth_marks"] = filters.tooth_marks(
            surface, evidence["tooth_marks"], count, measured["tooth_mark_share"]
        )
    elif not measured and labels.get("tooth_marks") == "present":
        marks["tooth_marks"] = filters.tooth_marks(surface, evidence["tooth_marks"], *typical["tooth_marks"][1:])
    for sign, find in (("spots", filters.spots), ("peeling", filters.peeling)):
        if labels.get(sign) == "present":
            marks[sign] = find(surface, evidence[sign])
    return marks
