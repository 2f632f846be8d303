"""Soft targets: one distribution per feature, from every label that a photo has."""

import numpy as np

from tongue_demo.data.dataset import Sample
from tongue_demo.features import FEATURES

# TonguExpert's grades and the model's, in our classes.
GRADES = {
    "tongue_color": {"light": "pale", "regular": "light_red", "dark": "red"},
    "coating_color": {"light_yellow": "yellow"},
    "fissures": {"none": "absent", "light": "present", "severe": "present"},
    "tooth_marks": {"none": "absent", "light": "present", "severe": "present"},
}
# In a dispute TonguExpert's classifier weighs more: it follows people's labels, and the model under-calls mild signs.
DISPUTED = {"model": 0.33, "predicted": 0.67}
SECOND_OPINION = 0.12


def in_our_classes(feature: str, grade: str) -> str:
    return GRADES.get(feature, {}).get(grade, grade)


def target(sample: Sample, feature: str, soft: bool = True) -> np.ndarray:
    """Class weights that sum to 1, or to 0 where nothing is known."""
    opinions = {name: labels[feature] for name, labels in sample.opinions.items() if soft and feature in labels}
    if feature not in sample.labels:
        votes = [(opinions[name], weight) for name, weight in DISPUTED.items() if name in opinions]
    elif "predicted" in opinions and "manual" not in opinions:
        votes = [(sample.labels[feature], 1 - SECOND_OPINION), (opinions["predicted"], SECOND_OPINION)]
    else:
        votes = [(sample.labels[feature], 1.0)]
    weights = np.zeros(len(FEATURES[feature]), np.float32)
    for grade, weight in votes:
        weights[FEATURES[feature].index(in_our_classes(feature, grade))] += weight
    return weights / weights.sum() if votes else weights
