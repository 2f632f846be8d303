"""Scores on the labels that TonguExpert's people gave, and beside its software's measurements."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from tongue_demo.data.opinions import GRADE_NAMES, PEOPLES_COLOURS
from tongue_demo.evaluation.predictions import Prediction
from tongue_demo.weights.score_tables import Scores

MEASURED_SHARES = {"fissures": "fissure_share", "tooth_marks": "tooth_mark_share"}


def against_people(predictions: Sequence[Prediction]) -> Scores:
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


def graded_signs(predictions: Sequence[Prediction]) -> Scores:
    """On the photos that people graded. A sign that we do not state has no grade."""
    report = {}
    for sign, theirs in MEASURED_SHARES.items():
        graded = [each for each in predictions if each.shares and sign in each.sample.opinions.get("manual", {})]
        truth = np.array([GRADE_NAMES[each.sample.opinions["manual"][sign]] for each in graded])
        if len(set(truth)) < 2:
            continue
        grades = np.array([each.readings[sign].grade or "" for each in graded])
        ours, measured = np.array([(each.shares[sign], each.sample.measured[theirs]) for each in graded]).T
        report[sign] = {
            "photos": len(graded),
            "graded": np.mean(grades != ""),
            "grade_accuracy": (grades == truth).sum() / max(1, (grades != "").sum()),
            "area_auc": roc_auc_score(truth == "marked", ours),
            "their_area_auc": roc_auc_score(truth == "marked", measured),
            "rank_correlation": spearmanr(ours, measured).statistic if ours.any() else None,
            "median_share": np.median(ours),
        }
    return report
