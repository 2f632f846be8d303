"""The scores, as plain functions of arrays. docs/figures.md defines them."""

import numpy as np
from sklearn.metrics import f1_score


def accuracy(truth: np.ndarray, guess: np.ndarray) -> float:
    return float((truth == guess).mean())


def scored_classes(truth: np.ndarray, least: int = 10) -> np.ndarray:
    return np.flatnonzero(np.bincount(truth) >= max(least, 1))


def mean_f1(truth: np.ndarray, guess: np.ndarray, classes: np.ndarray, weights: np.ndarray | None = None) -> float:
    if not len(classes):
        return float("nan")
    return float(f1_score(truth, guess, labels=classes, average="macro", sample_weight=weights, zero_division=0))


def macro_f1(truth: np.ndarray, guess: np.ndarray, least: int = 10) -> float:
    """Mean F1 over the classes with at least `least` photos; NaN if there is none."""
    return mean_f1(truth, guess, scored_classes(truth, least))


def majority_share(truth: np.ndarray) -> float:
    return float(np.bincount(truth).max() / len(truth))


def reliability(confidence: np.ndarray, right: np.ndarray) -> list[dict[str, float]]:
    """Mean confidence and accuracy in each of ten equal bins that holds any reading."""
    bins = np.minimum(confidence * 10, 9).astype(int)
    return [
        {"confidence": confidence[bins == b].mean(), "accuracy": right[bins == b].mean(), "readings": (bins == b).sum()}
        for b in np.unique(bins)
    ]


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    gaps = [each["readings"] * abs(each["confidence"] - each["accuracy"]) for each in reliability(confidence, right)]
    return float(sum(gaps) / len(right))


def mask_scores(counts: np.ndarray) -> dict[str, float]:
    """A row of `counts` per photo: true negatives, false positives, false negatives, true positives."""
    _, extra, missed, hit = counts.T
    per_photo = {
        "iou": hit / np.maximum(hit + extra + missed, 1),
        "dice": 2 * hit / np.maximum(2 * hit + extra + missed, 1),
        "precision": hit / np.maximum(hit + extra, 1),
        "recall": hit / np.maximum(hit + missed, 1),
    }
    background, extra, missed, hit = counts.sum(0)
    wrong = extra + missed
    pooled = {"pa": 1 - wrong / counts.sum(), "miou": (hit / (hit + wrong) + background / (background + wrong)) / 2}
    return pooled | {name: values.mean() for name, values in per_photo.items()}
