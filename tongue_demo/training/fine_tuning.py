"""Fine-tuning on a clinic's own photos. A feature keeps its starting weights unless it gains."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from sklearn.model_selection import GroupKFold

from tongue_demo.evaluation.agreement import NONE
from tongue_demo.pipeline.classify import Evidence, calibrated
from tongue_demo.training.refit import minimise
from tongue_demo.weights.manifest import FeatureInfo
from tongue_demo.weights.score_tables import percent, table

FEW_PHOTOS = 600  # under which only the heads learn: a trunk would learn them by heart
FOLDS = 5
LEAST_GAIN = 2  # photos; one may be chance
# How far a head's weights, its bias and its trust in the starting answer may move, as standard deviations.
WEIGHT_PRIOR, BIAS_PRIOR, TRUST_PRIOR = 3.0, 1.5, 0.3


@dataclass(frozen=True)
class Comparison:
    """Which held-out photos were read rightly."""

    before: np.ndarray
    after: np.ndarray

    @property
    def gains(self) -> bool:
        return self.after.sum() >= self.before.sum() + LEAST_GAIN


@dataclass(frozen=True)
class HeadChange:
    """The new logits are `trust` times the old ones, plus `weight` times the pooled features, plus `bias`."""

    trust: float
    weight: np.ndarray
    bias: np.ndarray

    def __call__(self, logits: np.ndarray, pooled: np.ndarray) -> np.ndarray:
        return self.trust * logits + pooled @ self.weight.T + self.bias


def tune_head(
    feature: str, info: FeatureInfo, evidence: Sequence[Evidence], truth: np.ndarray, people: np.ndarray
) -> tuple[HeadChange, np.ndarray]:
    """The change fitted on all labelled photos, and each photo's logits from a fit without its person."""
    logits, pooled = np.array([each.logits(feature) for each in evidence]), np.array([each.pooled for each in evidence])
    known, held_out = np.flatnonzero(truth != NONE), logits.copy()
    folds = min(FOLDS, len(set(people[known])))
    for train, test in GroupKFold(folds).split(known, groups=people[known]) if folds > 1 else ():
        train, test = known[train], known[test]
        held_out[test] = _fit_change(info, logits[train], pooled[train], truth[train])(logits[test], pooled[test])
    return _fit_change(info, logits[known], pooled[known], truth[known]), held_out


def rightly_read(logits: np.ndarray, info: FeatureInfo, evidence: Sequence[Evidence], truth: np.ndarray) -> np.ndarray:
    doubt = np.array([[each.doubt] for each in evidence])
    return (calibrated(logits, info, doubt).argmax(1) == truth)[truth != NONE]


def comparison_table(comparisons: dict[str, Comparison], method: str) -> str:
    rows = [
        [
            feature,
            len(each.before),
            percent(each.before.mean()),
            percent(each.after.mean()),
            "fine-tuned" if each.gains else "starting weights",
        ]
        for feature, each in comparisons.items()
    ]
    return f"Accuracy, {method}. A feature must gain {LEAST_GAIN} photos.\n\n" + table(
        ["feature", "photos", "before", "after", "kept"], rows
    )


def _fit_change(info: FeatureInfo, logits: np.ndarray, pooled: np.ndarray, truth: np.ndarray) -> HeadChange:
    centre = pooled.mean(0)
    spread = np.sqrt(np.mean(np.sum((pooled - centre) ** 2, 1))) + 1e-3
    old, features = torch.tensor(logits).float(), torch.tensor((pooled - centre) / spread).float()
    trust, weight, bias = torch.ones(()), torch.zeros(logits.shape[1], pooled.shape[1]), torch.zeros(logits.shape[1])

    def loss() -> torch.Tensor:
        new = (trust * old + features @ weight.T + bias) / info.temperature + torch.tensor(info.offsets)
        moves = (weight / WEIGHT_PRIOR, bias / BIAS_PRIOR, (trust - 1) / TRUST_PRIOR)
        return (
            torch.nn.functional.cross_entropy(new, torch.tensor(truth), reduction="sum")
            + sum(each.square().sum() for each in moves) / 2
        )

    minimise(loss, [trust, weight, bias])
    return HeadChange(float(trust), weight.numpy() / spread, bias.numpy() - weight.numpy() @ centre / spread)
