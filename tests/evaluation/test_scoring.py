from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score

from tongue_demo.data.dataset import Sample
from tongue_demo.evaluation import metrics
from tongue_demo.evaluation.predictions import Prediction
from tongue_demo.evaluation.scoring import score
from tongue_demo.pipeline.result import Reading
from tongue_demo.training.calibration import calibrate, uncertain_below
from tongue_demo.training.targets import target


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


def test_calibration_undoes_overconfidence():
    random = np.random.default_rng(0)
    honest = random.normal(0, 2, 4000)
    truth = (random.random(4000) < 1 / (1 + np.exp(-honest))).astype(int)
    assert calibrate(np.stack([0 * honest, 2.5 * honest], 1), truth, np.array([50, 50])).temperature == pytest.approx(
        2.5, rel=0.1
    )


def test_a_few_right_readings_do_not_make_all_sure():
    assert uncertain_below(np.full(4, 0.7), np.ones(4)) > 0.9


def test_a_dispute_is_a_soft_target_and_a_blank_is_none():
    sample = Sample(
        "a", "x", "train", Path(), opinions={"model": {"fissures": "none"}, "predicted": {"fissures": "light"}}
    )
    assert target(sample, "fissures") == pytest.approx([0.33, 0.67])
    assert not target(sample, "fissures", soft=False).any()
    assert not target(sample, "spots").any()
