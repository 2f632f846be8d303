from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, f1_score

from tongue_demo.data.dataset import Sample
from tongue_demo.evaluation import metrics
from tongue_demo.evaluation.agreement import agreement
from tongue_demo.evaluation.predictions import Prediction
from tongue_demo.evaluation.scoring import score
from tongue_demo.features import SIGN
from tongue_demo.pipeline.readings import Reading


def test_macro_f1_leaves_out_rare_classes():
    truth = np.repeat([0, 1, 2], [30, 10, 9])
    guess = np.random.default_rng(0).integers(3, size=len(truth))
    assert metrics.macro_f1(truth, guess) == pytest.approx(f1_score(truth, guess, labels=[0, 1], average="macro"))


def test_calibration_error_weighs_bins_by_size():
    assert metrics.calibration_error(np.array([0.95, 0.95, 1, 0.55]), np.array([1, 1, 1, 0])) == pytest.approx(
        (0.1 + 0.55) / 4
    )


def test_overlap_is_per_photo_and_miou_is_pooled():
    scores = metrics.mask_scores(np.array([[50, 10, 0, 40], [90, 0, 10, 0]]))
    expected = {
        "pa": 0.9,
        "miou": (40 / 60 + 140 / 160) / 2,
        "iou": 0.4,
        "dice": 4 / 9,
        "precision": 0.4,
        "recall": 0.5,
    }
    assert scores == pytest.approx(expected)


def test_a_refused_tongue_counts_as_wrong():
    sample = Sample("a", "wild", "test", Path(), labels={"spots": "absent"})
    reading = Reading("absent", {"absent": 0.9, "present": 0.1}, False, "model", None, ())
    report = score([Prediction(sample, {"spots": reading}, [], None)] * 3 + [Prediction(sample, {}, [], None)])
    assert report["mean"]["accuracy"] == report["finding"]["found"] == report["sure"]["share"] == 0.75
    assert report["features"]["spots"]["confusion"] == [[3, 0, 1], [0, 0, 0]]


def test_nine_right_photos_leave_a_wide_interval():
    labels = [{"spots": label} for label in ["absent", "present", "absent"] * 3]
    scores = agreement(labels, labels, list("abcdefghi"))[0]["spots"]
    assert scores["accuracy_interval"] == pytest.approx([0.70, 1], abs=0.01)
    assert (scores["kappa"], scores["kappa_interval"]) == (1, None)


def test_kappa_is_cohens_and_its_interval_counts_people_not_photos():
    random = np.random.default_rng(0)
    truth = random.integers(2, size=40)
    guess = truth ^ (random.random(40) < 0.2)
    labels = [[{"spots": SIGN[number]} for number in each.repeat(5)] for each in (truth, guess)]
    by_person, by_photo = (
        agreement(*labels, people)[0]["spots"] for people in (np.arange(40).repeat(5), np.arange(200))
    )
    assert by_person["kappa"] == pytest.approx(cohen_kappa_score(truth, guess))
    assert np.ptp(by_person["kappa_interval"]) > 1.7 * np.ptp(by_photo["kappa_interval"])
