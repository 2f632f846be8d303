"""From predictions to the figures that `evaluate` reports, as plain JSON."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from tongue_demo.data.corpus import PHONE_SOURCES
from tongue_demo.data.opinions import agreed_labels
from tongue_demo.evaluation import metrics
from tongue_demo.evaluation.against_people import against_people, graded_signs
from tongue_demo.evaluation.agreement import NONE, Labels, agreement, class_numbers
from tongue_demo.evaluation.perturbations import HARSH_PERTURBATIONS, PERTURBATIONS
from tongue_demo.evaluation.predictions import Prediction
from tongue_demo.features import FEATURES, VIEWS
from tongue_demo.weights.score_tables import Scores


def score(predictions: Sequence[Prediction], unseen: Collection[str] = ()) -> Scores:
    """`unseen` are the sources that have no labelled photo in training."""
    sources = sorted({each.sample.source for each in predictions})
    labelled = [each for each in predictions if each.sample.labels]
    report = {
        "photos": len(predictions),
        "people": len(set(_people(predictions))),
        "finding": _finding(predictions),
        "views": _views(predictions),
        "sources": {name: _source([each for each in predictions if each.sample.source == name]) for name in sources},
    }
    if labelled:
        far, near = ([each for each in labelled if (each.sample.source in unseen) == kind] for kind in (True, False))
        phone = [each for each in near if each.sample.source in PHONE_SOURCES]
        groups = {
            "unseen": far,
            "phone": phone,
            "instrument": [each for each in near if each.sample.source not in PHONE_SOURCES],
        }
        report |= _labels(labelled) | {
            "groups": {name: _group(group) for name, group in groups.items() if group and sources != ["own"]},
            "against_people": against_people(labelled),
            "graded_signs": graded_signs(labelled),
            "steadiness": _steadiness(labelled),
        }
    return _plain(report | _raters(predictions))


def _share(values: Sequence[Any] | np.ndarray) -> Any:
    return np.mean(values) if len(values) else None


def _people(predictions: Sequence[Prediction]) -> list[str]:
    return [each.sample.person or each.sample.id for each in predictions]


def _given(predictions: Sequence[Prediction]) -> Labels:
    return [{feature: reading.label for feature, reading in each.readings.items()} for each in predictions]


def _finding(predictions: Sequence[Prediction]) -> Scores:
    return {
        "found": _share([bool(each.readings) for each in predictions if each.sample.has_tongue]),
        "refused": _share([not each.readings for each in predictions if each.sample.view == "none"]),
    }


def _views(predictions: Sequence[Prediction]) -> Scores:
    stated = {
        view: [any(r.stated for r in each.readings.values()) for each in predictions if each.sample.view == view]
        for view in VIEWS
    }
    return {view: {"photos": len(each), "stated": np.mean(each)} for view, each in stated.items() if each}


def _source(predictions: Sequence[Prediction]) -> Scores:
    pixels = [each.pixels for each in predictions if each.pixels is not None]
    pairs = _pairs([each.sample.labels for each in predictions], _given(predictions))
    accuracies = {feature: metrics.accuracy(*pair) for feature, pair in pairs.items()}
    return {
        "photos": len(predictions),
        **_finding(predictions),
        "warned": _share([bool(each.warnings) for each in predictions if each.readings and each.sample.has_tongue]),
        "masks": metrics.mask_scores(np.array(pixels)) if pixels else None,
        "outlined": len(pixels),
        "accuracy": _share(list(accuracies.values())),
        "features": accuracies,
        "majority": {feature: metrics.majority_share(truth) for feature, (truth, _) in pairs.items()},
    }


def _pairs(reference: Labels, given: Labels) -> dict[str, np.ndarray]:
    """Per feature two rows of class numbers, over the photos that have a reference."""
    numbers = {name: np.array([class_numbers(reference, name), class_numbers(given, name)]) for name in FEATURES}
    return {name: each[:, each[0] != NONE] for name, each in numbers.items() if (each[0] != NONE).any()}


def _stated(predictions: Sequence[Prediction], reference: Labels) -> Scores:
    said = [
        (each.readings[feature].stated if each.readings else None, label)
        for each, labels in zip(predictions, reference, strict=True)
        for feature, label in labels.items()
    ]
    return {"share": _share([bool(ours) for ours, _ in said]), "accuracy": _share([a == b for a, b in said if a])}


def _group(predictions: Sequence[Prediction]) -> Scores:
    """On the labels that both model passes agree on, where there are two."""
    agreed = [agreed_labels(each.sample) for each in predictions]
    pairs = _pairs(agreed, _given(predictions))
    twice = [
        (len(labels), len(each.sample.labels))
        for each, labels in zip(predictions, agreed, strict=True)
        if each.sample.opinions.get("second")
    ]
    return {
        "sources": sorted({each.sample.source for each in predictions}),
        "photos": len(predictions),
        "passes_agree": np.divide(*np.sum(twice, 0)) if twice else None,
        "majority": _share([metrics.majority_share(truth) for truth, _ in pairs.values()]),
        "accuracy": _share([metrics.accuracy(*pair) for pair in pairs.values()]),
        "colour_majority": metrics.majority_share(pairs["tongue_color"][0]) if "tongue_color" in pairs else None,
        "colour_accuracy": metrics.accuracy(*pairs["tongue_color"]) if "tongue_color" in pairs else None,
        "sure": _stated(predictions, agreed),
        "flips": _flips(predictions),
    }


def _labels(predictions: Sequence[Prediction]) -> Scores:
    reference, given = [each.sample.labels for each in predictions], _given(predictions)
    features, mean = agreement(reference, given, _people(predictions))
    confidences, rights = [], []
    for feature, (truth, guess) in _pairs(reference, given).items():
        confidence = np.array(
            [
                each.readings[feature].confidence if each.readings else 0
                for each in predictions
                if feature in each.sample.labels
            ]
        )
        confusion = np.zeros((len(FEATURES[feature]), len(FEATURES[feature]) + 1), int)
        np.add.at(confusion, (truth, guess), 1)
        features[feature] |= {
            "majority": metrics.majority_share(truth),
            "calibration_error": metrics.calibration_error(confidence, truth == guess),
            "counts": dict(zip(FEATURES[feature], confusion.sum(1), strict=True)),
            "confusion": confusion,  # a row per reference class; a column per reading, and one for refusals
        }
        confidences.extend(confidence[guess != NONE])
        rights.extend((truth == guess)[guess != NONE])
    return {
        "features": features,
        "mean": mean
        | {name: np.mean([each[name] for each in features.values()]) for name in ("majority", "calibration_error")},
        "sure": _stated(predictions, reference),
        "reliability": metrics.reliability(np.array(confidences), np.array(rights)),
    }


def _raters(predictions: Sequence[Prediction]) -> Scores:
    """For the features that several raters labelled."""
    names = dict.fromkeys(name for each in predictions for name in each.sample.raters)
    labels = {name: [each.sample.raters.get(name, {}) for each in predictions] for name in names}
    rated = {name: {feature for each in sheets for feature in each} for name, sheets in labels.items()}
    shared = {feature for one, other in combinations(rated.values(), 2) for feature in one & other}
    if not shared:
        return {}

    def kept(sheets: Labels, features: Sequence[Collection[str]]) -> list[Mapping[str, str]]:
        return [
            {f: label for f, label in each.items() if f in wanted}
            for each, wanted in zip(sheets, features, strict=True)
        ]

    people, given = _people(predictions), _given(predictions)
    return {
        "raters": {
            name: agreement(kept(each, [shared] * len(each)), given, people)[0] for name, each in labels.items()
        },
        "between_raters": {
            f"{one} – {other}": agreement(kept(labels[one], labels[other]), labels[other], people)[0]
            for one, other in combinations(names, 2)
        },
    }


def _steadiness(predictions: Sequence[Prediction]) -> Scores | None:
    if not predictions[0].changed:
        return None

    def unchanged(each: Prediction, name: str) -> float:
        before, after = _given([each, each.changed[name]])
        return len(before.items() & after.items()) / len(FEATURES)

    changes = {name: float(np.mean([unchanged(each, name) for each in predictions])) for name in PERTURBATIONS}
    return {"mean": np.mean(list(changes.values())), "worst": min(changes.values()), "changes": changes}


def _flips(predictions: Sequence[Prediction]) -> Scores | None:
    """Per harsh change, the share of photos on which a sure reading becomes another sure one, and that are warned."""
    tried = [each for each in predictions if each.readings and each.changed]

    def flipped(each: Prediction, name: str) -> bool:
        stated = ((each.readings[f].stated, after.stated) for f, after in each.changed[name].readings.items())
        return any(before and after and before != after for before, after in stated)

    return {
        name: {
            "flipped": np.mean([flipped(each, name) for each in tried]),
            "warned": np.mean([bool(each.changed[name].warnings) for each in tried]),
            "refused": np.mean([not each.changed[name].readings for each in tried]),
        }
        for name in HARSH_PERTURBATIONS
        if tried
    } or None


def _plain(value: Any) -> Any:
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, float):
        return None if np.isnan(value) else round(value, 5)
    return value
