"""From predictions to the figures that `evaluate` reports, as plain JSON."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from tongue_demo.data.corpus import PHONE_SOURCES
from tongue_demo.data.opinions import PEOPLES_COLOURS
from tongue_demo.evaluation import metrics
from tongue_demo.evaluation.predictions import PERTURBATIONS, Prediction
from tongue_demo.features import FEATURES
from tongue_demo.weights.score_tables import Scores

RESAMPLES = 400
NONE = -1  # no label, or a refused photo


def score(predictions: Sequence[Prediction]) -> Scores:
    sources = sorted({prediction.sample.source for prediction in predictions})
    labelled = [prediction for prediction in predictions if prediction.sample.labels]
    report = {
        "photos": len(predictions),
        "finding": _finding(predictions),
        "sources": {
            name: _source([prediction for prediction in predictions if prediction.sample.source == name])
            for name in sources
        },
    }
    if labelled:
        report |= _labels(labelled) | {
            "against_people": _against_people(labelled),
            "steadiness": _steadiness(labelled),
        }
    return _plain(report)


def _share(values: Sequence[Any] | np.ndarray) -> Any:
    return np.mean(values) if len(values) else None


def _finding(predictions: Sequence[Prediction]) -> Scores:
    return {
        "found": _share([bool(prediction.readings) for prediction in predictions if prediction.sample.has_tongue]),
        "refused": _share([not prediction.readings for prediction in predictions if not prediction.sample.has_tongue]),
    }


def _source(predictions: Sequence[Prediction]) -> Scores:
    pixels = [prediction.pixels for prediction in predictions if prediction.pixels is not None]
    accuracies = _accuracies(predictions)
    return {
        "photos": len(predictions),
        **_finding(predictions),
        "warned": _share([bool(prediction.warnings) for prediction in predictions if prediction.readings]),
        "masks": metrics.mask_scores(np.array(pixels)) if pixels else None,
        "accuracy": _share(list(accuracies.values())),
        "features": accuracies,
        "majority": {feature: metrics.majority_share(_classes(predictions, feature)[0]) for feature in accuracies},
    }


def _class_numbers(predictions: Sequence[Prediction], feature: str) -> np.ndarray:
    """Two rows: the reference, and the reading."""
    number = {name: index for index, name in enumerate(FEATURES[feature])}
    truth = [number.get(prediction.sample.labels.get(feature, ""), NONE) for prediction in predictions]
    return np.array(
        [
            truth,
            [
                number[prediction.readings[feature].label] if feature in prediction.readings else NONE
                for prediction in predictions
            ],
        ],
        int,
    )


def _classes(predictions: Sequence[Prediction], feature: str) -> np.ndarray:
    numbers = _class_numbers(predictions, feature)
    return numbers[:, numbers[0] != NONE]


def _accuracies(predictions: Sequence[Prediction]) -> dict[str, float]:
    pairs = {feature: _classes(predictions, feature) for feature in FEATURES}
    return {feature: metrics.accuracy(*pair) for feature, pair in pairs.items() if pair.size}


def _labels(predictions: Sequence[Prediction]) -> Scores:
    features = {feature: _feature(predictions, feature) for feature in _accuracies(predictions)}
    resamples = np.random.default_rng(0).integers(len(predictions), size=(RESAMPLES, len(predictions)))
    resampled = np.array([_resampled(_class_numbers(predictions, feature), resamples) for feature in features])
    for report, values in zip(features.values(), resampled, strict=True):
        report |= _intervals(values)
    names = ("accuracy", "macro_f1", "majority", "calibration_error")
    means = {name: _share([each[name] for each in features.values() if not np.isnan(each[name])]) for name in names}
    scored = [
        (prediction.readings.get(f), label)
        for prediction in predictions
        for f, label in prediction.sample.labels.items()
    ]
    answered = np.array([(each.confidence, each.label == label, each.uncertain) for each, label in scored if each])
    confidence, right, uncertain = answered.reshape(-1, 3).T
    phone = _accuracies([prediction for prediction in predictions if prediction.sample.source in PHONE_SOURCES])
    return {
        "features": features,
        "mean": means | _intervals(np.ma.masked_invalid(resampled).mean(0).filled(np.nan)),
        "phone_accuracy": _share(list(phone.values())),
        "sure": {"share": (uncertain == 0).sum() / len(scored), "accuracy": _share(right[uncertain == 0])},
        "reliability": metrics.reliability(confidence, right),
    }


def _feature(predictions: Sequence[Prediction], feature: str) -> Scores:
    truth, guess = _classes(predictions, feature)
    readings = [prediction.readings.get(feature) for prediction in predictions if feature in prediction.sample.labels]
    confusion = np.zeros((len(FEATURES[feature]), len(FEATURES[feature]) + 1), int)
    np.add.at(confusion, (truth, guess), 1)
    confidence = np.array([reading.confidence if reading else 0 for reading in readings])
    return {
        "photos": len(truth),
        "accuracy": metrics.accuracy(truth, guess),
        "macro_f1": metrics.macro_f1(truth, guess),
        "majority": metrics.majority_share(truth),
        "calibration_error": metrics.calibration_error(confidence, truth == guess),
        "counts": dict(zip(FEATURES[feature], confusion.sum(1), strict=True)),
        "confusion": confusion,  # a row per reference class; a column per reading, and one for refusals
    }


def _resampled(numbers: np.ndarray, resamples: np.ndarray) -> np.ndarray:
    """Accuracy and macro-F1 of each bootstrap resample, over the classes that the full sample scores."""
    classes = metrics.scored_classes(numbers[0, numbers[0] != NONE])
    scores = np.full((len(resamples), 2), np.nan)
    for row, chosen in zip(scores, resamples, strict=True):
        truth, guess = numbers[:, chosen[numbers[0, chosen] != NONE]]
        if len(truth):
            row[:] = metrics.accuracy(truth, guess), metrics.mean_f1(truth, guess, classes)
    return scores


def _intervals(resampled: np.ndarray) -> Scores:
    return {
        f"{name}_interval": None if np.isnan(values).all() else np.nanpercentile(values, (2.5, 97.5))
        for name, values in zip(("accuracy", "macro_f1"), resampled.T, strict=True)
    }


def _against_people(predictions: Sequence[Prediction]) -> Scores:
    def manual(prediction: Prediction, feature: str) -> str | None:
        return prediction.sample.opinions.get("manual", {}).get(feature)

    def chance(prediction: Prediction, feature: str, *labels: str) -> float:
        return sum(prediction.readings[feature].probabilities[label] for label in labels) if prediction.readings else 0

    def colour(prediction: Prediction) -> str:
        return max(PEOPLES_COLOURS, key=lambda name: chance(prediction, "tongue_color", *PEOPLES_COLOURS[name]))

    agreements = {
        "tongue_color": [
            bool(t.readings) and colour(t) == said for t in predictions if (said := manual(t, "tongue_color"))
        ],
        "coating_color": [
            bool(t.readings) and (t.readings["coating_color"].label == "white") == (said == "white")
            for t in predictions
            if (said := manual(t, "coating_color"))
        ],
    }
    report = {name: {"accuracy": np.mean(each), "photos": len(each)} for name, each in agreements.items() if each}
    for sign in ("fissures", "tooth_marks"):
        present = [t for t in predictions if manual(t, sign)]
        absent = [t for t in predictions if t.sample.source == "tonguexpert" and t.sample.labels.get(sign) == "absent"]
        if present and absent:
            truth = [True] * len(present) + [False] * len(absent)
            auc = roc_auc_score(truth, [chance(prediction, sign, "present") for prediction in present + absent])
            report[sign] = {"auc": auc, "photos": len(truth)}
    return report


def _steadiness(predictions: Sequence[Prediction]) -> Scores | None:
    if not predictions[0].unchanged:
        return None
    changes = {
        name: float(np.mean([prediction.unchanged[name] for prediction in predictions])) for name in PERTURBATIONS
    }
    return {"mean": np.mean(list(changes.values())), "worst": min(changes.values()), "changes": changes}


def _plain(value: Any) -> Any:
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, float):
        return None if np.isnan(value) else round(value, 5)
    return value
