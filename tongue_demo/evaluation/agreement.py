"""How well two sets of labels agree, with intervals from resampling people rather than photos."""

import warnings
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from tongue_demo.evaluation import metrics
from tongue_demo.features import FEATURES
from tongue_demo.weights.score_tables import Scores

RESAMPLES = 400
NONE = -1  # no label, or a refused photo
MEASURES = ("accuracy", "macro_f1", "kappa")
FEW_PEOPLE = 30

Labels = Sequence[Mapping[str, str]]  # per photo


def class_numbers(labels: Labels, feature: str) -> np.ndarray:
    return np.array([FEATURES[feature].index(each[feature]) if feature in each else NONE for each in labels], int)


def agreement(reference: Labels, given: Labels, people: Sequence[str]) -> tuple[dict[str, Scores], Scores]:
    """Per feature that `reference` has, and the mean over them. A label that is not given is wrong."""
    person = np.unique(people, return_inverse=True)[1]
    count = person.max() + 1
    # Row 0 is the sample itself; each later one says how often a resample holds each photo.
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    weights = np.vstack([np.ones(count), draws])[:, person]
    features, resampled = {}, []
    for feature in FEATURES:
        truth, guess = class_numbers(reference, feature), class_numbers(given, feature)
        if (known := truth != NONE).any():
            resampled.append(_resampled(truth[known], guess[known], weights[:, known]))
            features[feature] = {"photos": known.sum(), **_with_intervals(resampled[-1], len(set(person[known])))}
    means = np.ma.masked_invalid(resampled).mean(0).filled(np.nan) if resampled else None
    return features, {} if means is None else _with_intervals(means, count)


def _resampled(truth: np.ndarray, guess: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """MEASURES per row of weights, over the classes that the sample itself scores."""
    classes = metrics.scored_classes(truth)
    pairs, cell = np.unique([truth, guess], axis=1, return_inverse=True)
    tables, table = np.unique(weights @ np.eye(pairs.shape[1])[cell.ravel()], axis=0, return_inverse=True)
    scores = np.full((len(tables), len(MEASURES)), np.nan)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # kappa is undefined, and NaN, where both sides give a single class
        for row, counts in zip(scores, tables, strict=True):
            if counts.any():
                row[0] = np.average(pairs[0] == pairs[1], weights=counts)
                row[1] = metrics.mean_f1(pairs[0], pairs[1], classes, counts)
                row[2] = cohen_kappa_score(pairs[0], pairs[1], sample_weight=counts)
    return scores[table.ravel()]


def _with_intervals(resampled: np.ndarray, people: int) -> Scores:
    """Resampling cannot show a spread that a small sample happens to lack, as when all nine of nine agree."""
    scores: Scores = {}
    for name, (value, *others) in zip(MEASURES, resampled.T, strict=True):
        low, high = (np.nan, np.nan) if np.isnan(others).all() else np.nanpercentile(others, (2.5, 97.5))
        if name == "accuracy" and (people < FEW_PEOPLE or low == high):
            wilson = binomtest(round(value * people), int(people)).proportion_ci(method="wilson")
            low, high = min(low, wilson.low), max(high, wilson.high)
        scores |= {name: value, f"{name}_interval": [low, high] if high - low > 1e-9 else None}
    return scores
