"""Running the whole pipeline on one labelled photo, and on changed copies of it."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from tongue_demo.data.dataset import Sample
from tongue_demo.errors import NoTongueFound
from tongue_demo.evaluation.perturbations import HARSH_PERTURBATIONS, PERTURBATIONS
from tongue_demo.photo.geometry import box_matrix
from tongue_demo.photo.masks import TONGUE, UNKNOWN
from tongue_demo.photo.reading import Photo, PhotoSource, fitted, read_photo
from tongue_demo.pipeline.readings import Reading
from tongue_demo.pipeline.result import Analysis

LONGEST_SIDE = 2048  # larger photos are changed, and their masks compared, at this size


@dataclass(frozen=True)
class Prediction:
    sample: Sample
    readings: dict[str, Reading]  # empty when the photo was refused
    warnings: list[str]
    pixels: np.ndarray | None  # true negatives, false positives, false negatives and true positives
    shares: dict[str, float] = field(default_factory=dict)  # of the marks, where other software measured them too
    changed: dict[str, "Prediction"] = field(default_factory=dict)  # by perturbation


def predict(analyze: Callable[[PhotoSource | Photo], Analysis], sample: Sample, steadiness: bool) -> Prediction:
    def attempt(image: PhotoSource | Photo) -> tuple[Analysis | None, Prediction]:
        try:
            result = analyze(image)
        except NoTongueFound:
            return None, Prediction(sample, {}, [], None)
        return result, Prediction(sample, result.readings, result.warning_codes, None)

    with sample.named_in_errors():
        photo = read_photo(sample.image)
    result, plain = attempt(photo)
    changed = {}
    if steadiness and sample.labels:
        picture = photo.overview(LONGEST_SIDE)
        changed = {name: attempt(change(picture))[1] for name, change in PERTURBATIONS.items()}
        changed |= {name: attempt(change(picture, result))[1] for name, change in HARSH_PERTURBATIONS.items() if result}
    pixels = _pixel_counts(sample, photo, result) if sample.mask_file else None
    shares = {name: mark.share for name, mark in result.marks.items()} if result and sample.measured else {}
    return Prediction(sample, plain.readings, plain.warnings, pixels, shares, changed)


def _pixel_counts(sample: Sample, photo: Photo, result: Analysis | None) -> np.ndarray:
    size = fitted(photo.size, LONGEST_SIDE)
    true = np.asarray(sample.mask(size))
    found = result.outline.mask(box_matrix((0, 0, *photo.size), size), size) if result else np.zeros(true.shape, bool)
    return np.bincount((2 * (true == TONGUE) + found)[true != UNKNOWN], minlength=4)
