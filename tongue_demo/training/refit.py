"""What is fitted on a trained, stored classifier without gradients through its trunk."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.covariance import shrunk_covariance
from sklearn.linear_model import LogisticRegression, Ridge

from tongue_demo.features import DISTORTIONS, FEATURES, GRADE_HEADS, WHITENED
from tongue_demo.networks.export import activation_ranges
from tongue_demo.networks.runtime import onnx_runner
from tongue_demo.parallel import each_in_order
from tongue_demo.photo.effects import tinted
from tongue_demo.pipeline.classify import Classifier, Evidence
from tongue_demo.pipeline.color_statistics import AROUND, COUNT
from tongue_demo.training.augment.distortions import distort
from tongue_demo.training.augment.jittered_crops import draw_chances
from tongue_demo.training.classifier import PEOPLES_CLASSES
from tongue_demo.training.crops import Crop
from tongue_demo.training.targets import peoples_colour_target, target
from tongue_demo.weights.manifest import ClassifierInfo
from tongue_demo.weights.saving import rewrite_heads
from tongue_demo.weights.torch_networks import export_network

log = logging.getLogger(__name__)
INT8_PICTURES, INT8_AGREEMENT, INT8_LEAST_LABELS = 48, 0.99, 1000
LOOKS = 3000
# In logits. People call a tongue light or dark more often than the other labels do; chosen on their val photos.
TOWARDS_PEOPLE = {"pale": 0.6, "red": 0.3, "deep_red": 0.3}


def open_classifier(folder: Path, info: ClassifierInfo, work: Path) -> Classifier:
    """As the pipeline will run it, but exported into `work`: the user's cache has no use for a draft."""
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


def refit(classifier: Classifier, crops: Sequence[Crop], seed: int) -> None:
    """Add the distance from these photos, refit the grades, and give colour and distortions the colour statistics."""
    info, chances = classifier.info, draw_chances(crops)

    def look(number: int) -> tuple[Crop, Evidence, np.ndarray]:
        """The first LOOKS are in everyday light, and the others distorted."""
        random = np.random.default_rng([seed, number])
        crop = crops[random.choice(len(crops), p=chances)]
        tongue, (exposure, warmth) = crop.upright(info.size), random.normal(0, (0.1, 0.035))
        picture, distortions = distort(tongue.picture, None, random, often=float(number >= LOOKS))
        picture = tinted(picture, np.exp(exposure + warmth * np.array([1, 0, -1])))
        return crop, classifier(tongue._replace(picture=picture)), distortions + (2 * warmth, 0, 0, 0)

    def summarised(number: int) -> tuple[Crop, np.ndarray, np.ndarray, np.ndarray]:
        crop, evidence, distortions = look(number)
        return crop, evidence.pooled, evidence.colors, distortions

    drawn, *rest = zip(*each_in_order(summarised, range(2 * LOOKS), "refitting"), strict=True)
    pooled, colors, distortions = map(np.array, rest)
    typical = np.nanmean(colors[:LOOKS], 0)
    colors = np.nan_to_num(colors - typical)
    heads = {WHITENED: _whitening(pooled[:LOOKS])}
    for sign in (each for each, head in GRADE_HEADS.items() if head in info.heads):
        heads[GRADE_HEADS[sign]] = _grade_head(classifier, sign, drawn[:LOOKS], pooled[:LOOKS])
    fitted = {"distortions": _distortion_head(pooled, colors, distortions)}
    if "tongue_color" in info.features:
        fitted["tongue_color"] = _color_head(classifier, drawn[:LOOKS], pooled[:LOOKS], colors[:LOOKS])
    info.typical_colors = typical.astype(float).round(4).tolist()
    info.color_weights = {name: extra.astype(float).round(4).tolist() for name, (_, _, extra) in fitted.items()}
    rewrite_heads(classifier.folder, info, heads | {name: (weight, bias) for name, (weight, bias, _) in fitted.items()})


def minimise(loss: Callable[[], torch.Tensor], parameters: list[torch.Tensor]) -> None:
    optimizer = torch.optim.LBFGS(
        [each.requires_grad_() for each in parameters], max_iter=200, line_search_fn="strong_wolfe"
    )

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        (value := loss()).backward()
        return value

    optimizer.step(step)
    for each in parameters:
        each.requires_grad_(False)


def _whitening(pooled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    spreads, axes = np.linalg.eigh(shrunk_covariance(np.cov(pooled.T), 0.1))
    weight = axes.T / np.sqrt(spreads)[:, None]
    weight /= np.median(np.sqrt(np.mean(((pooled - pooled.mean(0)) @ weight.T) ** 2, 1)))
    return weight, -weight.astype(np.float16) @ pooled.mean(0)


def _distortion_head(pooled: np.ndarray, colors: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, ...]:
    """The light is judged by the colours around the tongue, or a red or black tongue would be blamed on it."""
    rows = []
    for name, values in zip(DISTORTIONS, wanted.T, strict=True):
        used = np.zeros(COUNT)
        used[AROUND] = name != "smear"
        model = Ridge(30).fit(np.hstack([pooled, 10 * colors * used]), values)
        rows.append((model.coef_[:-COUNT], model.intercept_, 10 * model.coef_[-COUNT:] * used))
    return tuple(map(np.array, zip(*rows, strict=True)))


def _grade_head(
    classifier: Classifier, sign: str, crops: Sequence[Crop], pooled: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Only a sure sign is graded, and how sure it is says as much of its grade as the grade's own head."""
    names = GRADE_HEADS[sign], sign
    weights, biases = (np.array([each[name] for name in names]) for each in (classifier.weights, classifier.biases))
    odds = np.diff(np.einsum("hoc,nc->nho", weights, pooled) + biases)[..., 0]
    sure = odds[:, 1] > 1
    wanted = np.array([target(crop.sample, names[0]) for crop in crops])[sure]
    model = LogisticRegression().fit(odds[sure].repeat(2, 0), [0, 1] * len(wanted), wanted.ravel())
    return np.tensordot(model.coef_[0], weights, 1), model.coef_[0] @ biases + (0, model.intercept_[0])


def _color_head(
    classifier: Classifier, crops: Sequence[Crop], pooled: np.ndarray, colors: np.ndarray
) -> tuple[np.ndarray, ...]:
    weight, bias = classifier.weights["tongue_color"], classifier.biases["tongue_color"]
    logits, statistics = torch.tensor(pooled @ weight.T + bias).float(), torch.tensor(10 * colors).float()
    wanted = torch.tensor(np.array([target(crop.sample, "tongue_color") for crop in crops]))
    peoples = torch.tensor(np.array([peoples_colour_target(crop.sample) for crop in crops]))
    kept, shift, extra = torch.ones(()), torch.zeros(len(bias)), torch.zeros(len(bias), COUNT)

    def loss() -> torch.Tensor:
        joined = kept * logits + shift + statistics @ extra.T
        grouped = torch.stack([joined[:, classes].logsumexp(1) for classes in PEOPLES_CLASSES], 1)
        surprise = -(wanted * joined.log_softmax(1)).sum() - 3 * (peoples * grouped.log_softmax(1)).sum()
        return (surprise + 40 * extra.square().sum() + shift.square().sum()) / len(crops)

    minimise(loss, [kept, shift, extra])
    towards_people = [TOWARDS_PEOPLE.get(name, 0) for name in FEATURES["tongue_color"]]
    return float(kept) * weight, float(kept) * bias + shift.numpy() + towards_people, 10 * extra.numpy()
