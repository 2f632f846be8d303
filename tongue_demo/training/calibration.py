"""Turning logits into honest probabilities, on photos that training did not see."""

from collections.abc import Mapping, Sequence

import numpy as np

from tongue_demo.data.corpus import PHONE_SOURCES
from tongue_demo.data.dataset import Sample
from tongue_demo.data.opinions import agreed_labels
from tongue_demo.evaluation.agreement import NONE, class_numbers
from tongue_demo.pipeline.classify import Evidence, calibrated
from tongue_demo.weights.manifest import ClassifierInfo, FeatureInfo

TEMPERATURES = np.geomspace(0.3, 5, 120)
DOUBT_POWERS = (0, 0.25, 0.5, 0.75, 1, 1.5)
SURE_ACCURACY = 0.95  # of the readings that are not `uncertain`
LARGE_SOURCE = 50  # photos, from which a source must reach that on its own
THRESHOLDS = np.arange(0.55, 0.96, 0.005)


def calibrate(
    classifier: ClassifierInfo,
    features: Mapping[str, FeatureInfo],
    samples: Sequence[Sample],
    evidence: Sequence[Evidence],
) -> None:
    """Set the doubt, temperatures and thresholds. The few phone photos weigh as much as all the others."""
    phone = np.array([each.source in PHONE_SOURCES for each in samples])
    weights = np.where(phone, max(1, (~phone).sum() / max(1, phone.sum())), 1)
    distances = np.array([each.distance for each in evidence])[:, None]
    logits = {name: np.array([each.logits(name) for each in evidence]) for name in features}
    truths = {name: class_numbers([agreed_labels(each) for each in samples], name) for name in features}
    for info in features.values():
        info.offsets = [0.0] * len(info.classes)

    def surprise(power: float) -> float:
        return sum(
            fit_temperature(info, logits[name], truths[name], distances**power, weights)
            for name, info in features.items()
        )

    classifier.doubt_power = min(DOUBT_POWERS, key=surprise)
    surprise(classifier.doubt_power)
    chances = {
        name: calibrated(logits[name], info, distances**classifier.doubt_power) for name, info in features.items()
    }
    sources = np.array([each.source for each in samples])
    large = [sources == name for name in set(sources) if (sources == name).sum() >= LARGE_SOURCE]
    threshold = max(
        uncertain_below([chances[name][group] for name in features], [truths[name][group] for name in features])
        for group in (phone, ~phone, *large)
        if group.any()
    )
    for info in features.values():
        info.uncertain_below = threshold


def fit_temperature(
    info: FeatureInfo, logits: np.ndarray, truth: np.ndarray, doubt: np.ndarray, weights: np.ndarray
) -> float:
    """Set it, and return the surprise that is left."""
    known = truth != NONE

    def surprise(temperature: float) -> float:
        info.temperature = round(float(temperature), 3)
        likelihoods = calibrated(logits[known], info, doubt[known])[np.arange(known.sum()), truth[known]]
        return float(
            -weights[known] @ np.log(likelihoods + 1e-9) + 2 * np.log(temperature) ** 2
        )  # few photos stay near 1

    return surprise(min(TEMPERATURES, key=surprise))


def uncertain_below(chances: Sequence[np.ndarray], truths: Sequence[np.ndarray]) -> float:
    """The least confidence from which readings are right often enough, counting one more wrong one for caution."""
    known = [(each[truth != NONE], truth[truth != NONE]) for each, truth in zip(chances, truths, strict=True)]
    confidence = np.concatenate([each.max(1) for each, _ in known])
    right = np.concatenate([each.argmax(1) == truth for each, truth in known])
    for threshold in THRESHOLDS:
        sure = right[confidence >= threshold]
        if sure.sum() / (len(sure) + 1) >= SURE_ACCURACY:
            break
    return round(float(threshold), 3)
