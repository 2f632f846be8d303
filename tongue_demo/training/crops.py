"""The crops that the pipeline really makes, held in memory for the classifier."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from tongue_demo.data.corpus import PHONE_SOURCES
from tongue_demo.data.dataset import Sample
from tongue_demo.parallel import each_in_order
from tongue_demo.photo.geometry import Window, apply, bounds, box_matrix, corners, pitch, resample
from tongue_demo.photo.geometry import sample as sample_through
from tongue_demo.photo.masks import TONGUE
from tongue_demo.photo.reading import fitted, read_photo
from tongue_demo.pipeline.faces import landmark_file
from tongue_demo.pipeline.outline import CLASSIFIER_MARGIN, Upright
from tongue_demo.pipeline.search import find_tongues
from tongue_demo.pipeline.segment import Segmenter
from tongue_demo.training.augment.selfies import make_selfie
from tongue_demo.training.outlined_photos import FACE_SOURCES, load_outlined_photo

MASK_SIZE = 112
LONGEST_SIDE = 704
SELFIES_PER_FACE = 2
STRAIGHT, ASIDE = 0.25, 0.65  # radians between tongue and mouth


@dataclass(frozen=True)
class Crop:
    sample: Sample
    picture: np.ndarray  # the tongue's surroundings
    window: Window  # on `picture`: what the pipeline gives the classifier
    mask: np.ndarray  # in that window; empty where the window is the whole frame

    def upright(self, size: int) -> Upright:
        matrix = self.window.matrix(size)
        mask = cv2.resize(self.mask.astype(np.float32), (size, size)) > 0.5
        return Upright(resample(self.picture, matrix, (size, size)), mask, matrix)


def make_crops(samples: Sequence[Sample], segmenter: Segmenter, cache: Path) -> list[Crop]:
    """A crop for each photo in which the pipeline finds a tongue. `cache` saves a resumed run the search."""

    def locate(sample: Sample) -> tuple[tuple[float, ...], np.ndarray]:
        with sample.named_in_errors():
            found = find_tongues(read_photo(sample.image), segmenter, landmark_file())
        if not found:
            return (0, 0, 0, 0), np.zeros((MASK_SIZE, MASK_SIZE), bool)
        window = found[0].outline.window()
        return astuple(window), found[0].outline.mask(window.matrix(MASK_SIZE), (MASK_SIZE, MASK_SIZE))

    if not cache.exists():
        windows, masks = zip(*each_in_order(locate, samples, "finding tongues"), strict=True)
        unfinished = cache.with_suffix(".part.npz")
        np.savez_compressed(unfinished, windows=windows, masks=masks)
        unfinished.replace(cache)
    with np.load(cache) as saved:
        found = [each for each in zip(samples, saved["windows"], saved["masks"], strict=True) if each[2].any()]
    return list(each_in_order(lambda each: _crop(each[0], Window(*each[1]), each[2]), found, "cutting crops"))


def labelled_from_phones(crops: Sequence[Crop]) -> list[Crop]:
    return [crop for crop in crops if crop.sample.labels and crop.sample.source in PHONE_SOURCES]


def unlabelled(crops: Sequence[Crop]) -> list[Crop]:
    """Without labels to keep true, they can be bent as freely as the wrong views are."""
    return [replace(crop, sample=replace(crop.sample, labels={}, opinions={})) for crop in crops]


def whole_frames(samples: Sequence[Sample]) -> list[Crop]:
    """What the classifier is shown when no tongue was found, to tell why."""

    def whole(sample: Sample) -> Crop:
        picture = read_photo(sample.image).overview(LONGEST_SIDE // 2)
        return Crop(sample, picture, Window.whole(picture.shape[1::-1]), np.zeros((MASK_SIZE, MASK_SIZE), bool))

    return list(each_in_order(whole, samples, "loading other views"))


def selfie_crops(samples: Sequence[Sample], seed: int) -> list[Crop]:
    """Tongues blended onto faces, pointing down or aside. The photos hold no real selfie of either kind."""
    random = np.random.default_rng(seed)
    hosts = [each for each in samples if each.source in FACE_SOURCES]
    donors = [each for each in samples if each.source == "clinic"]
    crops = []
    for host, face in zip(hosts, each_in_order(load_outlined_photo, hosts, "finding faces"), strict=True):
        for _ in range(SELFIES_PER_FACE if face.is_face and donors else 0):
            donor = load_outlined_photo(donors[random.integers(len(donors))])
            selfie = make_selfie(face, donor, random, whole_mouth=random.random() < 0.25)
            points = np.argwhere(selfie.mask == TONGUE)[:, ::-1]
            if len(points) < 100 or STRAIGHT < abs(selfie.angle) < ASIDE:
                continue
            # The segmenter often takes a tongue that points aside for an upright one.
            window = Window.around(points, selfie.angle * random.random(), CLASSIFIER_MARGIN)
            mask = sample_through(selfie.mask, window.matrix(MASK_SIZE), (MASK_SIZE, MASK_SIZE)) == TONGUE
            view = "side" if abs(selfie.angle) > STRAIGHT else "top"
            crops.append(_crop(replace(host, view=view), window, mask, selfie.picture))
    return crops


def _crop(sample: Sample, window: Window, mask: np.ndarray, picture: np.ndarray | None = None) -> Crop:
    photo = read_photo(sample.image if picture is None else picture)
    box = bounds(apply(window.matrix(1), corners(1, 1)), photo.size, 0.2 * window.side)
    size = fitted((box[2] - box[0], box[3] - box[1]), LONGEST_SIDE)
    matrix = box_matrix(box, size)
    x, y = apply(np.linalg.inv(matrix), np.array([window.x, window.y]))
    return Crop(sample, photo.cut(matrix, size), Window(x, y, window.side / pitch(matrix), window.angle), mask)
