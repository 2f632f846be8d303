"""Running a newly stored classifier as the pipeline will, in int8 if it bears that."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tongue_demo.networks.export import activation_ranges
from tongue_demo.networks.runtime import onnx_runner
from tongue_demo.parallel import each_in_order
from tongue_demo.pipeline.classify import Classifier, Evidence
from tongue_demo.training.augment.jittered_crops import draw_chances
from tongue_demo.training.crops import Crop
from tongue_demo.weights.manifest import ClassifierInfo
from tongue_demo.weights.torch_networks import export_network

log = logging.getLogger(__name__)
INT8_PICTURES, INT8_AGREEMENT, INT8_LEAST_LABELS = 48, 0.99, 1000


def open_classifier(folder: Path, info: ClassifierInfo, work: Path) -> Classifier:
    """Exported into `work`: the user's cache has no use for a draft."""
    export_network(folder, info, work / "classifier.onnx")
    return Classifier(folder, info, onnx_runner(work / "classifier.onnx", 1))


def examine(classifier: Classifier, crops: Sequence[Crop]) -> list[Evidence]:
    return list(each_in_order(lambda crop: classifier(crop.upright(classifier.info.size)), crops, "classifying"))


def set_int8_ranges(folder: Path, info: ClassifierInfo, train: Sequence[Crop], work: Path) -> None:
    export_network(folder, info, work / "classifier.onnx")
    chosen = np.random.default_rng(0).choice(len(train), INT8_PICTURES, p=draw_chances(train))
    pictures = (train[index].upright(info.size).picture for index in chosen)
    info.int8_ranges = activation_ranges(work / "classifier.onnx", pictures)


def examine_checking_int8(folder: Path, info: ClassifierInfo, val: Sequence[Crop], work: Path) -> list[Evidence]:
    """`info` loses its ranges unless nearly all labels stay the same with them."""

    def labels(evidence: Sequence[Evidence]) -> np.ndarray:
        return np.array([[each.logits(name).argmax() for name in info.features] for each in evidence])

    ranges, quick = info.int8_ranges, examine(open_classifier(folder, info, work), val)
    if not ranges:
        return quick
    info.int8_ranges = None
    exact = examine(open_classifier(folder, info, work), val)
    same = float(np.mean(labels(quick) == labels(exact)))
    log.info("In int8, %.2f%% of the labels on val stay the same.", 100 * same)
    if same < INT8_AGREEMENT:
        return exact
    info.int8_ranges = ranges
    return quick
