"""What each fault of a photo costs, and when it is warned of: `python -m benchmarks.degraded DATA_FOLDER`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.arguments import data_parser
from tongue_demo import Analysis, Analyzer, NoTongueFound
from tongue_demo.data.folders import read_dataset
from tongue_demo.features import FEATURES
from tongue_demo.parallel import each_in_order
from tongue_demo.photo.effects import saturated, shaken, tinted
from tongue_demo.photo.geometry import scale, shift
from tongue_demo.photo.reading import read_photo
from tongue_demo.weights.score_tables import percent, table

SOURCES, PER_SOURCE = ("tonguexpert", "clinic", "wild"), 35
NOTABLE = 0.05
Change = Callable[[np.ndarray, Analysis, float], np.ndarray]


def slanted(picture: np.ndarray, clean: Analysis, width: float) -> np.ndarray:
    """Narrowed, as when the head turns away."""
    matrix = shift(picture.shape[1] / 2, 0) @ scale(width, 1) @ shift(-picture.shape[1] / 2, 0)
    return cv2.warpAffine(picture, matrix[:2], (picture.shape[1], picture.shape[0]))


def shrunk(picture: np.ndarray, clean: Analysis, pixels: float) -> np.ndarray:
    factor = pixels / clean.quality.pixels
    return cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)


def cut(part: str, picture: np.ndarray, clean: Analysis, share: float) -> np.ndarray:
    points = clean.outline.points
    (left, top), (_, bottom) = np.add([points.min(0), points.max(0)], np.outer((share, -share), np.ptp(points, axis=0)))
    return {"tip": picture[: int(bottom)], "root": picture[int(top) :], "side": picture[:, int(left) :]}[part]


# The fault, what is varied, the change, and its levels.
FAULTS: list[tuple[str, str, Change, tuple[float, ...]]] = [
    ("blurred", "shake, % of the tongue", lambda p, c, n: shaken(p, n * c.quality.pixels / 100, c.box[2]), (3, 6)),
    ("blurred", "σ, % of the tongue", lambda p, c, n: cv2.GaussianBlur(p, (0, 0), n * c.quality.pixels / 100), (1,)),
    ("dark", "brightness ×", lambda p, _, n: tinted(p, np.full(3, n)), (0.6, 0.3)),
    ("burnt_out", "brightness ×", lambda p, _, n: tinted(p, np.full(3, n)), (1.25, 1.7)),
    (
        "color_cast",
        "red over blue ×",
        lambda p, _, n: tinted(p, np.array([min(n, 1), min(n, 1 / n) ** 0.5, min(1 / n, 1)])),
        (0.7, 1.2, 1.5),
    ),
    ("color_cast", "green ×", lambda p, _, n: tinted(p, np.array([1, n, 1]) / n**0.5), (0.8, 1.1, 1.28)),
    ("faded", "saturation ×", lambda p, _, n: saturated(p, n), (0.8, 0.55)),
    ("black_and_white", "saturation ×", lambda p, _, n: saturated(p, n), (0,)),
    ("too_small", "px across the tongue", shrunk, (130, 70)),
    ("cut_off", "share lost at the tip", partial(cut, "tip"), (0.03, 0.15)),
    ("cut_off", "share lost at one side", partial(cut, "side"), (0.03, 0.15)),
    ("cut_off", "share lost at the root", partial(cut, "root"), (0.1, 0.3)),
    ("cut_out", "grey of the ground", lambda _, c, n: np.where(c.mask[..., None], c.crop, np.uint8(n)), (0, 255)),
    ("turned", "share of the width left", slanted, (0.5,)),
]


def main(data: Path) -> None:
    analyzer, val = Analyzer(threads=1), [each for each in read_dataset(data).split("val") if each.labels]
    samples = [each for source in SOURCES for each in [s for s in val if s.source == source][:PER_SOURCE]]
    cases = [(picture, analyzer.analyze(picture)) for picture in (read_photo(s.image).overview(1024) for s in samples)]
    cases = [case for case in cases if not case[1].warnings]

    def attempt(change: Change, level: float, case: tuple[np.ndarray, Analysis]) -> Analysis | None:
        try:
            return analyzer.analyze(change(*case, level))
        except NoTongueFound:
            return None

    rows = []
    for fault, varied, change, levels in FAULTS:
        for level in levels:
            results = each_in_order(partial(attempt, change, level), cases, fault)
            read = [(clean, result) for (_, clean), result in zip(cases, results, strict=True) if result]
            warned = float(np.mean([fault in result.warning_codes for _, result in read]))
            refused = 1 - len(read) / len(cases)
            rows.append([f"`{fault}`", f"{varied} {level}", percent(refused), percent(warned), changed_labels(read)])
    print(f"{len(cases)} val photos without a warning")
    print(table(["fault", "change", "refused", "warned", f"sure labels that change, from {NOTABLE:.0%}"], rows))


def changed_labels(pairs: list[tuple[Analysis, Analysis]]) -> str:
    shares = {
        feature: np.mean(
            [a.readings[feature].label != b.readings[feature].label for a, b in pairs if a.readings[feature].stated]
        )
        for feature in FEATURES
    }
    return ", ".join(f"`{feature}` {100 * share:.0f}" for feature, share in shares.items() if share >= NOTABLE)


if __name__ == "__main__":
    main(**vars(data_parser(__doc__).parse_args()))
