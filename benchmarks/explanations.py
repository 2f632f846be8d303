"""Whether heatmaps, marks and measurements bear out the labels: `python -m benchmarks.explanations DATA`."""

from functools import partial
from pathlib import Path

import cv2
import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.arguments import data_parser
from tongue_demo import Analysis, Analyzer, NoTongueFound
from tongue_demo.data.dataset import Sample
from tongue_demo.data.folders import read_dataset
from tongue_demo.features import MARKS
from tongue_demo.parallel import each_in_order
from tongue_demo.photo.geometry import depth
from tongue_demo.weights.score_tables import percent, table

METHODS = ("gradcam", "layercam")
CLASSES = {
    "fissures": "present",
    "tooth_marks": "present",
    "spots": "present",
    "peeling": "present",
    "coating_color": "yellow",
    "coating_thickness": "thick",
}
PER_CLASS = 25


def drops(analyzer: Analyzer, result: Analysis, feature: str) -> list[float]:
    """The fall in probability when a fifth of the tongue takes its mean colour: by method, then at random."""

    def probability(picture: np.ndarray) -> float:
        return analyzer.analyze(picture).readings[feature].probabilities[CLASSES[feature]]

    def blanked(heat: np.ndarray) -> np.ndarray:
        picture = result.crop.copy()
        picture[result.mask & (heat >= np.quantile(heat[result.mask], 0.8))] = result.crop[result.mask].mean(0)
        return picture

    # As smooth as a real map, since scattered single pixels would only add grain.
    chance = cv2.resize(np.random.default_rng(result.box).random((7, 7)), result.mask.shape[::-1])
    maps = [*(result.heatmap(feature, CLASSES[feature], method) for method in METHODS), chance]
    whole = probability(result.crop)
    try:
        return [whole - probability(blanked(heat)) for heat in maps]
    except NoTongueFound:
        return [np.nan] * len(maps)


def painted_out(analyzer: Analyzer, result: Analysis, sign: str) -> list[float]:
    """The fall in probability when the marks are filled in from around them, and when moved first; their share."""
    marks = cv2.dilate(result.marks[sign].mask.astype(np.uint8), np.ones((5, 5), np.uint8))
    moved = np.roll(marks, np.array(marks.shape) // 8, (0, 1)) * result.mask
    pictures = result.crop, *(cv2.inpaint(result.crop, each, 3, cv2.INPAINT_TELEA) for each in (marks, moved))
    whole, *others = (
        analyzer.analyze(each, mask=result.mask).readings[sign].probabilities["present"] for each in pictures
    )
    return [*(whole - each for each in others), result.marks[sign].share]


def marks_nearer_rim(result: Analysis, method: str) -> bool:
    inwards = depth(result.mask)[result.mask]
    marks, cracks = (
        np.average(inwards, weights=result.heatmap(sign, "present", method)[result.mask] + 1e-9)
        for sign in ("tooth_marks", "fissures")
    )
    return bool(marks < cracks)


def main(data: Path, split: str = "test") -> None:
    analyzer, samples = Analyzer(threads=1), [each for each in read_dataset(data).split(split) if each.labels]

    def read(sample: Sample) -> tuple[dict[str, str], Analysis] | None:
        try:
            return sample.labels, analyzer.analyze(sample.image)
        except NoTongueFound:
            return None

    results = [each for each in each_in_order(read, samples, "reading") if each]
    rows, marks = [], []
    for feature, label in CLASSES.items():
        cases = [each for labels, each in results if labels.get(feature) == label == each.readings[feature].stated]
        cases = cases[:: max(1, len(cases) // PER_CLASS)][:PER_CLASS]
        falls = list(each_in_order(partial(drops, analyzer, feature=feature), cases, feature))
        rows.append([f"{feature}: {label}", *(f"{fall:.2f}" for fall in np.nanmean(falls, 0))])
        if feature in MARKS:
            *falls, shares = np.array([painted_out(analyzer, each, feature) for each in cases]).T
            marks.append([feature, len(cases), *(f"{np.mean(each):.2f}" for each in falls), percent(np.median(shares))])
    print(table(["fall in probability", *METHODS, "random"], rows))
    print(table(["marks painted out", "photos", "fall", "the same, moved", "median share"], marks))

    both = [result for labels, result in results if labels.get("fissures") == labels.get("tooth_marks") == "present"]
    for method in METHODS:
        nearer = percent(float(np.mean([marks_nearer_rim(result, method) for result in both])))
        print(f"{method}: tooth-mark heat lies nearer the rim than fissure heat in {nearer}% of {len(both)} photos")

    for name, feature, low, high, figure in (
        ("coated share", "coating_thickness", "thin", "thick", lambda found: found["coated_share"]),
        ("b* of the centre", "coating_color", "white", "yellow", lambda found: found["colors"]["centre"]["lab"][2]),
        ("a* of the body", "tongue_color", "pale", "red", lambda found: found["colors"]["body"]["lab"][1]),
        ("length to width", "shape", "puffy", "thin", lambda found: found["length_to_width"]),
    ):
        pairs = [
            (labels[feature] == high, figure(result.measurements))
            for labels, result in results
            if labels.get(feature) in (low, high)
        ]
        print(f"{name}, {high} against {low}: AUC {roc_auc_score(*zip(*pairs, strict=True)):.2f}")


if __name__ == "__main__":
    main(**vars(data_parser(__doc__, "test").parse_args()))
