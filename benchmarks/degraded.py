"""What each fault of a photo costs, and when it is warned of: `python -m benchmarks.degraded DATA_FOLDER`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.arguments import data_parser
from tongue_demo import Analysis, Analyzer, NoTongueFound
from tongue_demo.data.folders import read_dataset
from tongue_demo.parallel import each_in_order
from tongue_demo.photo.effects import tinted
from tongue_demo.photo.geometry import scale, shift
from tongue_demo.photo.reading import read_photo
from tongue_demo.pipeline.quality import SPOILS
from tongue_demo.weights.score_tables import percent, table

PER_SOURCE = 30
Change = Callable[[np.ndarray, Analysis, float], np.ndarray]


def slanted(picture: np.ndarray, clean: Analysis, width: float) -> np.ndarray:
    """Narrowed, as when the head turns away."""
    matrix = shift(picture.shape[1] / 2, 0) @ scale(width, 1) @ shift(-picture.shape[1] / 2, 0)
    return cv2.warpAffine(picture, matrix[:2], (picture.shape[1], picture.shape[0]))


def shrunk(picture: np.ndarray, clean: Analysis, pixels: float) -> np.ndarray:
    factor = pixels / clean.quality.pixels
    return cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)


def cut(picture: np.ndarray, clean: Analysis, share: float) -> np.ndarray:
    _, top, _, bottom = clean.box
    rows = top + np.flatnonzero(clean.mask.any(1)) * (bottom - top) / len(clean.mask)
    return picture[: int(np.quantile(rows, 1 - share))]


# The fault, what is varied, the figure that detects it, the change, and its levels.
FAULTS: list[tuple[str, str, str, Change, tuple[float, ...]]] = [
    (
        "blurred",
        "blur, % of the tongue",
        "sharpness",
        lambda p, clean, n: cv2.GaussianBlur(p, (0, 0), n * clean.quality.pixels / 100),
        (0.5, 0.8, 1.5),
    ),
    ("dark", "brightness", "brightness", lambda p, _, n: tinted(p, np.full(3, n)), (0.6, 0.4, 0.25)),
    ("burnt_out", "brightness", "burnt_share", lambda p, _, n: tinted(p, np.full(3, n)), (1.25, 1.5, 1.9)),
    (
        "color_cast",
        "red gain, blue inverse",
        "warmth",
        lambda p, _, n: tinted(p, np.array([n, 1, 1 / n]) / max(n, 1 / n)),
        (0.75, 0.85, 1.18, 1.35),
    ),
    ("color_cast", "green gain", "tint", lambda p, _, n: tinted(p, np.array([1, n, 1])), (0.75, 0.87, 1.12, 1.25)),
    (
        "black_and_white",
        "saturation",
        "colourfulness",
        lambda p, _, n: cv2.transform(p, n * np.eye(3) + (1 - n) / 3),
        (0.4, 0),
    ),
    ("too_small", "tongue, px", "pixels", shrunk, (130, 70)),
    ("cut_off", "share of length lost", "edge_share", cut, (0.05, 0.15)),
    ("turned", "share of width left", "narrowness", slanted, (0.75, 0.5)),
]


def main(data: Path) -> None:
    analyzer, val = Analyzer(), [each for each in read_dataset(data).split("val") if each.labels]
    samples = [
        each
        for source in ("tonguexpert", "clinic", "wild")
        for each in [s for s in val if s.source == source][:PER_SOURCE]
    ]
    cases = [(each, read_photo(each.image).overview(1024), analyzer.analyze(each.image)) for each in samples]
    cases = [case for case in cases if not case[2].warnings]

    def attempt(change: Change, level: float, case: tuple[object, np.ndarray, Analysis]) -> Analysis | None:
        try:
            return analyzer.analyze(change(case[1], case[2], level))
        except NoTongueFound:
            return None

    rows = []
    for fault, varied, figure, change, levels in FAULTS:
        for level in levels:
            results = each_in_order(partial(attempt, change, level), cases, fault)
            read = [
                (sample, clean, result) for (sample, _, clean), result in zip(cases, results, strict=True) if result
            ]
            losses: dict[bool, list[int]] = {True: [], False: []}
            for sample, clean, result in read:
                for feature, label in sample.labels.items():
                    losses[feature in SPOILS[fault]].append(
                        (clean.readings[feature].label == label) - (result.readings[feature].label == label)
                    )
            figures = "/".join(
                f"{value:.2f}"
                for value in np.percentile([getattr(result.quality, figure) for *_, result in read], (10, 50, 90))
            )
            warned = np.mean([fault in result.warning_codes for *_, result in read])
            lost = [percent(np.mean(each) if each else None) for each in losses.values()]  # type: ignore[arg-type]
            rows.append(
                [
                    fault,
                    f"{varied} {level}",
                    f"{figure} {figures}",
                    len(cases) - len(read),
                    percent(float(warned)),
                    *lost,
                ]
            )
    print(f"{len(cases)} val photos without a warning")
    print(
        table(
            [
                "fault",
                "change",
                "figure, 10/50/90%",
                "refused",
                "warned",
                "points lost: spoiled readings",
                "the others",
            ],
            rows,
        )
    )


if __name__ == "__main__":
    main(**vars(data_parser(__doc__).parse_args()))
