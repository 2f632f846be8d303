"""Turning logits into honest probabilities, on the validation photos."""

from dataclasses import dataclass

import numpy as np

from tongue_demo.pipeline.classify import calibrated

TEMPERATURES = np.geomspace(0.3, 5, 120)
SURE_ACCURACY = 0.95  # of the readings that are not `uncertain`
THRESHOLDS = np.arange(0.55, 0.96, 0.005)
# Odds are multiplied by this power of the class counts. Chosen on val for macro-F1; accuracy is level around it.
PRIOR = -0.1


@dataclass(frozen=True)
class Calibration:
    temperature: float
    offsets: list[float]


def calibrate(logits: np.ndarray, truth: np.ndarray, training_counts: np.ndarray) -> Calibration:
    offsets = PRIOR * np.log((training_counts + 20) / (training_counts.max() + 20))

    def surprise(temperature: float) -> float:
        likelihoods = calibrated(logits, temperature, offsets)[np.arange(len(truth)), truth]
        return -np.log(likelihoods + 1e-9).sum() + 2 * np.log(temperature) ** 2  # few photos stay near 1

    return Calibration(round(float(min(TEMPERATURES, key=surprise)), 3), offsets.round(3).tolist())


def uncertain_below(confidence: np.ndarray, right: np.ndarray) -> float:
    """The least confidence from which readings are right often enough, counting one more wrong one for caution."""
    for threshold in THRESHOLDS:
        sure = right[confidence >= threshold]
        if sure.sum() / (len(sure) + 1) >= SURE_ACCURACY:
            break
    return round(float(threshold), 3)
