"""From trials to the figures that `evaluate` reports, as plain JSON."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from tongue_demo.features import FEATURES
from tongue_demo.figures import Figures
from tongue_demo.training import metrics
from tongue_demo.training.trials import CHANGES, Trial
from tongue_demo.training.views import PHONE_SOURCES

RESAMPLES = 400
NONE = -1  # no label, or a refused photo
PEOPLES_COLOURS = {"light": ("pale", "ashen"), "regular": ("light_red",), "dark": ("red", "deep_red")}


def score(trials: Sequence[Trial]) -> Figures:
    sources = sorted({trial.sample.source for trial in trials})
    labelled = [trial for trial in trials if trial.sample.labels]
    figures = {
        "photos": len(trials),
        "finding": _finding(trials),
        "sources": {name: _source([trial for trial in trials if trial.sample.source == name]) for name in sources},
    }
    if labelled:
        figures |= _labels(labelled) | {
            "against_people": _against_people(labelled),
            "steadiness": _steadiness(labelled),
        }
    return _plain(figures)


def _share(values: Sequence[Any] | np.ndarray) -> Any:
    return np.mean(values) if len(values) else None


def _finding(trials: Sequence[Trial]) -> Figures:
    return {
        "found": _share([bool(trial.readings) for trial in trials if trial.sample.has_tongue]),
        "refused": _share([not trial.readings for trial in trials if not trial.sample.has_tongue]),
    }


def _source(trials: Sequence[Trial]) -> Figures:
    pixels = [trial.pixels for trial in trials if trial.pixels is not None]
    accuracies = _accuracies(trials)
    return {
        "photos": len(trials),
        **_finding(trials),
        "warned": _share([bool(trial.warnings) for trial in trials if trial.readings]),
        "masks": metrics.mask_scores(np.array(pixels)) if pixels else None,
        "accuracy": _share(list(accuracies.values())),
        "features": accuracies,
        "majority": {feature: metrics.majority_share(_classes(trials, feature)[0]) for feature in accuracies},
    }


def _class_numbers(trials: Sequence[Trial], feature: str) -> np.ndarray:
    """Two rows: the reference, and the reading."""
    number = {name: index for index, name in enumerate(FEATURES[feature])}
    truth = [number.get(trial.sample.labels.get(feature, ""), NONE) for trial in trials]
    return np.array(
        [truth, [number[trial.readings[feature].label] if feature in trial.readings else NONE for trial in trials]], int
    )


def _classes(trials: Sequence[Trial], feature: str) -> np.ndarray:
    numbers = _class_numbers(trials, feature)
    return numbers[:, numbers[0] != NONE]


def _accuracies(trials: Sequence[Trial]) -> dict[str, float]:
    pairs = {feature: _classes(trials, feature) for feature in FEATURES}
    return {feature: metrics.accuracy(*pair) for feature, pair in pairs.items() if pair.size}


def _labels(trials: Sequence[Trial]) -> Figures:
    features = {feature: _feature(trials, feature) for feature in _accuracies(trials)}
    resamples = np.random.default_rng(0).integers(len(trials), size=(RESAMPLES, len(trials)))
    resampled = np.array([_resampled(_class_numbers(trials, feature), resamples) for feature in features])
    for figures, values in zip(features.values(), resampled, strict=True):
        figures |= _intervals(values)
    names = ("accuracy", "macro_f1", "majority", "calibration_error")
    means = {name: _share([each[name] for each in features.values() if not np.isnan(each[name])]) for name in names}
    scored = [(trial.readings.get(f), label) for trial in trials for f, label in trial.sample.labels.items()]
    answered = np.array([(each.confidence, each.label == label, each.uncertain) for each, label in scored if each])
    confidence, right, uncertain = answered.reshape(-1, 3).T
    phone = _accuracies([trial for trial in trials if trial.sample.source in PHONE_SOURCES])
    return {
        "features": features,
        "mean": means | _intervals(np.ma.masked_invalid(resampled).mean(0).filled(np.nan)),
        "phone_accuracy": _share(list(phone.values())),
        "sure": {"share": (uncertain == 0).sum() / len(scored), "accuracy": _share(right[uncertain == 0])},
        "reliability": metrics.reliability(confidence, right),
    }


def _feature(trials: Sequence[Trial], feature: str) -> Figures:
    truth, guess = _classes(trials, feature)
    readings = [trial.readings.get(feature) for trial in trials if feature in trial.sample.labels]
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


def _intervals(resampled: np.ndarray) -> Figures:
    return {
        f"{name}_interval": None if np.isnan(values).all() else np.nanpercentile(values, (2.5, 97.5))
        for name, values in zip(("accuracy", "macro_f1"), resampled.T, strict=True)
    }


def _against_people(trials: Sequence[Trial]) -> Figures:
    def manual(trial: Trial, feature: str) -> str | None:
        return trial.sample.opinions.get("manual", {}).get(feature)

    def chance(trial: Trial, feature: str, *labels: str) -> float:
        return sum(trial.readings[feature].probabilities[label] for label in labels) if trial.readings else 0

    def colour(trial: Trial) -> str:
        return max(PEOPLES_COLOURS, key=lambda name: chance(trial, "tongue_color", *PEOPLES_COLOURS[name]))

    agreements = {
        "tongue_color": [bool(t.readings) and colour(t) == said for t in trials if (said := manual(t, "tongue_color"))],
        "coating_color": [
            bool(t.readings) and (t.readings["coating_color"].label == "white") == (said == "white")
            for t in trials
            if (said := manual(t, "coating_color"))
        ],
    }
    figures = {name: {"accuracy": np.mean(each), "photos": len(each)} for name, each in agreements.items() if each}
    for sign in ("fissures", "tooth_marks"):
        present = [t for t in trials if manual(t, sign)]
        absent = [t for t in trials if t.sample.source == "tonguexpert" and t.sample.labels.get(sign) == "absent"]
        if present and absent:
            truth = [True] * len(present) + [False] * len(absent)
            auc = roc_auc_score(truth, [chance(trial, sign, "present") for trial in present + absent])
            figures[sign] = {"auc": auc, "photos": len(truth)}
    return figures


def _steadiness(trials: Sequence[Trial]) -> Figures | None:
    if not trials[0].unchanged:
        return None
    changes = {name: float(np.mean([trial.unchanged[name] for trial in trials])) for name in CHANGES}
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
