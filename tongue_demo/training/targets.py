"""Soft targets: one distribution per head, from every label that a photo has. All zeros mean that nothing is known."""

import numpy as np

from tongue_demo.data.dataset import Sample
from tongue_demo.data.opinions import GRADE_NAMES, PEOPLES_COLOURS, in_our_classes, opinions_on
from tongue_demo.features import FEATURES, GRADE_HEADS, VIEWS

# In a dispute TonguExpert's classifier weighs more: it follows people's labels, and the model under-calls mild signs.
DISPUTED = {"model": 0.33, "predicted": 0.67}
DISPUTED_COLOUR = {"model": 0.15, "predicted": 0.85}
SECOND_OPINIONS = {"predicted": 0.12, "second": 0.5}
PALE_MISSED = 0.12  # share of a model-labelled `light_red` that goes to `pale`, which people see far more often
GRADE_WEIGHTS = {"manual": 2.0, "predicted": 0.7, "model": 0.2, "second": 0.2}
MARKED_MISSED = 0.3  # share of the model's `light` signs that people grade `severe`


def target(sample: Sample, head: str, soft: bool = True) -> np.ndarray:
    if head == "view":
        return np.array([view == sample.view for view in VIEWS], np.float32)
    if head in GRADE_HEADS.values():
        return _grade_target(sample, head.removesuffix("_grade"))
    opinions = opinions_on(sample, head) if soft else {}
    if head not in sample.labels:
        disputed = DISPUTED_COLOUR if head == "tongue_color" else DISPUTED
        votes = [(opinions[name], weight) for name, weight in disputed.items() if name in opinions]
    else:
        votes = [(opinions[name], weight) for name, weight in SECOND_OPINIONS.items() if name in opinions]
        votes = [] if "manual" in opinions else votes
        votes.append((sample.labels[head], 1 - sum(weight for _, weight in votes)))
    weights = dict.fromkeys(FEATURES[head], 0.0)
    for opinion, weight in votes:
        weights[in_our_classes(head, opinion)] += weight / sum(weight for _, weight in votes)
    if head == "tongue_color" and "model" in opinions and "predicted" not in opinions:
        weights["pale"] += PALE_MISSED * weights["light_red"]
        weights["light_red"] *= 1 - PALE_MISSED
    return np.array(list(weights.values()), np.float32)


def peoples_colour_target(sample: Sample) -> np.ndarray:
    """Light, regular or dark, which holds of a dusky or red-tipped tongue too."""
    opinions = opinions_on(sample, "tongue_color")
    said, weight = (opinions["manual"], 2) if "manual" in opinions else (opinions.get("predicted"), 1)
    return np.array([weight * (name == said) for name in PEOPLES_COLOURS], np.float32)


def _grade_target(sample: Sample, sign: str) -> np.ndarray:
    opinions = opinions_on(sample, sign)
    weights = np.zeros(2, np.float32)
    for name in ["manual"] if "manual" in opinions else opinions:
        if grade := GRADE_NAMES.get(opinions[name]):
            marked = 1 if grade == "marked" else MARKED_MISSED * (name in ("model", "second"))
            weights += GRADE_WEIGHTS[name] * np.array([1 - marked, marked])
    return weights
