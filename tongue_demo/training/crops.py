"""The crops that the pipeline really makes, held in memory for the classifier."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np

from tongue_demo.data.dataset import Sample
from tongue_demo.errors import NoTongueFound
from tongue_demo.parallel import each_in_order
from tongue_demo.photo.decoding import fitted, read_photo
from tongue_demo.photo.geometry import Window, apply, bounds, box_matrix, corners, pitch
from tongue_demo.pipeline.faces import landmark_file
from tongue_demo.pipeline.search import find_tongues
from tongue_demo.pipeline.segment import Segmenter

MASK_SIZE = 112
LONGEST_SIDE = 704


@dataclass(frozen=True)
class Crop:
    sample: Sample
    picture: np.ndarray  # the tongue's surroundings
    window: Window  # on `picture`: what the pipeline gives the classifier
    mask: np.ndarray  # in that window


def make_crops(samples: Sequence[Sample], segmenter: Segmenter, cache: Path) -> list[Crop]:
    """A crop for each photo in which the pipeline finds a tongue. `cache` saves a resumed run the search."""

    def locate(sample: Sample) -> tuple[tuple[float, ...], np.ndarray]:
        try:
            with sample.named_in_errors():
                outline = find_tongues(read_photo(sample.image), segmenter, landmark_file())[0].outline
        except NoTongueFound:
            return (0, 0, 0, 0), np.zeros((MASK_SIZE, MASK_SIZE), bool)
        return astuple(outline.window()), outline.mask(outline.window().matrix(MASK_SIZE), (MASK_SIZE, MASK_SIZE))

    if not cache.exists():
        windows, masks = zip(*each_in_order(locate, samples, "finding tongues"), strict=True)
        unfinished = cache.with_suffix(".part.npz")
        np.savez_compressed(unfinished, windows=windows, masks=masks)
        unfinished.replace(cache)
    with np.load(cache) as saved:
        found = [each for each in zip(samples, saved["windows"], saved["masks"], strict=True) if each[2].any()]
    return list(each_in_order(lambda each: _crop(each[0], Window(*each[1]), each[2]), found, "cutting crops"))


def _crop(sample: Sample, window: Window, mask: np.ndarray) -> Crop:
    photo = read_photo(sample.image)
    box = bounds(apply(window.matrix(1), corners(1, 1)), photo.size, 0.2 * window.side)
    size = fitted((box[2] - box[0], box[3] - box[1]), LONGEST_SIDE)
    matrix = box_matrix(box, size)
    x, y = apply(np.linalg.inv(matrix), np.array([window.x, window.y]))
    return Crop(sample, photo.cut(matrix, size), Window(x, y, window.side / pitch(matrix), window.angle), mask)
