"""Running the whole pipeline on one labelled photo, and on small changes of it."""

from collections.abc import Callable
from dataclasses import dataclass, field

import cv2
import numpy as np

from tongue_demo.data.dataset import Sample
from tongue_demo.data.masks import TONGUE, UNKNOWN
from tongue_demo.errors import NoTongueFound
from tongue_demo.photo.effects import as_jpeg, tinted
from tongue_demo.photo.geometry import box_matrix, resample, scale
from tongue_demo.photo.reading import PhotoSource, fitted, read_photo
from tongue_demo.pipeline.analyzer import Analyzer
from tongue_demo.pipeline.result import Analysis, Reading

LONGEST_SIDE = 2048  # larger photos are changed, and their masks compared, at this size


def _turned(picture: np.ndarray) -> np.ndarray:
    height, width = picture.shape[:2]
    return cv2.warpAffine(
        picture, cv2.getRotationMatrix2D((width / 2, height / 2), 10, 1), (width, height), flags=cv2.INTER_CUBIC
    )


PERTURBATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mirrored": lambda picture: cv2.flip(picture, 1),
    "turned": _turned,
    "jpeg": lambda picture: as_jpeg(picture, 70),
    "darker": lambda picture: tinted(picture, np.full(3, 0.85)),
    "brighter": lambda picture: tinted(picture, np.full(3, 1.15)),
    "warmer": lambda picture: tinted(picture, np.array([1.05, 1, 0.95])),
    "cooler": lambda picture: tinted(picture, np.array([0.95, 1, 1.05])),
}


@dataclass(frozen=True)
class Prediction:
    sample: Sample
    readings: dict[str, Reading]  # empty when the photo was refused
    warnings: list[str]
    pixels: np.ndarray | None  # true negatives, false positives, false negatives and true positives
    unchanged: dict[str, float] = field(default_factory=dict)  # share of the labels that survive each change


def predict(analyzer: Analyzer, sample: Sample, segmenter: str, steadiness: bool) -> Prediction:
    def attempt(image: PhotoSource) -> Analysis | None:
        try:
            return analyzer.analyze(image, segmenter=segmenter)
        except NoTongueFound:
            return None

    with sample.named_in_errors():
        result = attempt(sample.image)
    readings = result.readings if result else {}
    pixels = _pixel_counts(sample, result) if sample.mask_file else None
    unchanged = {}
    if steadiness and sample.labels:
        picture = read_photo(sample.image).overview(LONGEST_SIDE)
        for name, change in PERTURBATIONS.items():
            again = attempt(change(picture))
            same = [again.readings[f].label == reading.label for f, reading in readings.items()] if again else []
            unchanged[name] = float(np.mean(same)) if same else 0.0
    return Prediction(sample, readings, result.warning_codes if result else [], pixels, unchanged)


def mask_on_photo(result: Analysis, size: tuple[int, int]) -> np.ndarray:
    """The result's mask on the whole photo, scaled to `size`."""
    to_crop = np.linalg.inv(box_matrix(result.box, (result.mask.shape[1], result.mask.shape[0])))
    return resample(result.mask.astype(np.float32), to_crop @ scale(*np.divide(result.photo_size, size)), size) > 0.5


def _pixel_counts(sample: Sample, result: Analysis | None) -> np.ndarray:
    size = fitted(result.photo_size if result else read_photo(sample.image).size, LONGEST_SIDE)
    true = np.asarray(sample.mask(size))
    found = mask_on_photo(result, size) if result else np.zeros(true.shape, bool)
    return np.bincount((2 * (true == TONGUE) + found)[true != UNKNOWN], minlength=4)
