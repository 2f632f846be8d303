"""A hard set made from the test photos, and the paper's dlib step alone: `python -m benchmarks.framing DATA`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.arguments import data_parser
from tongue_demo import Analysis, Analyzer, NoTongueFound
from tongue_demo.data.folders import read_dataset
from tongue_demo.parallel import each_in_order
from tongue_demo.photo.effects import as_jpeg, tinted
from tongue_demo.photo.geometry import resample, sample, scale, shift
from tongue_demo.photo.masks import TONGUE, UNKNOWN
from tongue_demo.pipeline.faces import find_faces, landmark_file
from tongue_demo.training.augment.selfies import OutlinedPhoto, make_selfie
from tongue_demo.training.outlined_photos import load_outlined_photo
from tongue_demo.weights.score_tables import percent, table

PER_SET = 60
random = np.random.default_rng(0)


def reframed(photo: OutlinedPhoto, side: float, angle: float = 0, width: float = 1) -> OutlinedPhoto:
    matrix = photo.window(side, angle).matrix(640) @ shift(320, 0) @ scale(1 / width, 1) @ shift(-320, 0)
    picture = as_jpeg(resample(photo.picture, matrix, (640, 640), outside=None), 75)
    return replace(photo, picture=picture, mask=sample(photo.mask, matrix, (640, 640), nearest=True))


def lit(*gains: float) -> Callable[[OutlinedPhoto], OutlinedPhoto]:
    def change(photo: OutlinedPhoto) -> OutlinedPhoto:
        noisy = tinted(photo.picture, np.array(gains)) + random.normal(0, 3, photo.picture.shape)
        return replace(photo, picture=cv2.convertScaleAbs(noisy.clip(0)))

    return change


def turned(photo: OutlinedPhoto) -> OutlinedPhoto:
    turns = int(random.integers(1, 4))
    return replace(photo, picture=np.rot90(photo.picture, turns).copy(), mask=np.rot90(photo.mask, turns))


def paper_box_holds(photo: OutlinedPhoto) -> tuple[bool, bool]:
    """Whether dlib finds a face, and whether the paper's box then holds 99% of the tongue."""
    for face in find_faces(photo.picture, landmark_file()):
        left, top, right, bottom = np.clip(face.paper_box(), 0, None).astype(int)
        return True, (photo.mask[top:bottom, left:right] == TONGUE).sum() >= 0.99 * (photo.mask == TONGUE).sum()
    return False, False


def main(data: Path, split: str = "test") -> None:
    photos = read_dataset(data).split(split)
    faces, clinic, wild = (
        [load_outlined_photo(each) for each in photos if each.source == name][:PER_SET]
        for name in ("faces", "clinic", "wild")
    )
    hosts = (faces * PER_SET)[: len(clinic)]
    frontal = [make_selfie(face, donor, random, whole_mouth=True) for face, donor in zip(hosts, clinic, strict=True)]
    aside = [make_selfie(face, donor, random, whole_mouth=False) for face, donor in zip(hosts, clinic, strict=True)]
    shut = [
        make_selfie(face, faces[index % len(faces) - 1], random, whole_mouth=True) for index, face in enumerate(hosts)
    ]
    sets = {
        "blended selfie, frontal": frontal,
        "the same, tongue 4% of the frame": [reframed(each, each.extent.max() * 25) for each in frontal],
        "the same, sideways or upside down": list(map(turned, frontal)),
        "the same, dim": list(map(lit(0.3, 0.28, 0.25), frontal)),
        "head tilted and narrowed, tongue often aside": [
            reframed(each, 700, random.uniform(-0.7, 0.7), 0.75) for each in aside
        ],
        "blended face, no tongue": [*shut[::2], *map(turned, shut[1::2])],
        "`clinic`": clinic,
        "`clinic`, tongue overflowing the frame": [reframed(each, each.extent.min() * 0.9) for each in clinic],
        "`wild`": wild,
        "`wild`, sideways or upside down": list(map(turned, wild)),
        "`wild`, warm light": list(map(lit(1, 0.78, 0.5), wild)),
        "`wild`, blue light": list(map(lit(0.65, 0.85, 1.1), wild)),
    }
    analyzers = Analyzer(threads=1), Analyzer(landmarks="none", threads=1)

    def attempt(analyzer: Analyzer, photo: OutlinedPhoto) -> Analysis | None:
        try:
            return analyzer.analyze(photo.picture)
        except NoTongueFound:
            return None

    def prediction(photo: OutlinedPhoto) -> list[float]:
        result = attempt(analyzers[0], photo)
        other = (
            result if result and result.route == "whole_frame" else attempt(analyzers[1], photo)
        )  # else dlib never ran
        found = (result.photo_mask() if result else False) & (photo.mask != UNKNOWN)
        true = photo.mask == TONGUE
        iou = (found & true).sum() / (found | true).sum() if true.any() else np.nan
        labels = [each and [reading.label for reading in each.readings.values()] for each in (result, other)]
        return [
            bool(result),
            iou,
            bool(result and "turned" in result.warning_codes),
            bool(result and result.route != "whole_frame"),
            labels[0] == labels[1],
            *paper_box_holds(photo),
        ]

    rows = [
        [name, len(group), *map(percent, np.mean(list(each_in_order(prediction, group, name)), 0))]
        for name, group in sets.items()
    ]
    header = [
        "set",
        "photos",
        "read",
        "IoU",
        "`turned`",
        "needed dlib",
        "same without landmarks",
        "dlib alone: face found",
        "its box holds the tongue",
    ]
    print(table(header, rows).replace("nan", "–"))


if __name__ == "__main__":
    main(**vars(data_parser(__doc__, "test").parse_args()))
