from pathlib import Path

import numpy as np
import pytest

from tongue_demo.data.dataset import Sample
from tongue_demo.pipeline.classify import calibrated
from tongue_demo.training.calibration import fit_temperature, uncertain_below
from tongue_demo.training.targets import target
from tongue_demo.weights.manifest import FeatureInfo


@pytest.fixture
def sign():
    fields = {"temperature": 1, "offsets": [0, 0], "uncertain_below": 0.7, "training_photos": [50, 50]}
    return FeatureInfo(classes=["absent", "present"], label_source="model", **fields)


def test_calibration_undoes_overconfidence(sign):
    random = np.random.default_rng(0)
    honest = random.normal(0, 2, 4000)
    truth = (random.random(4000) < 1 / (1 + np.exp(-honest))).astype(int)
    fit_temperature(sign, np.stack([0 * honest, 2.5 * honest], 1), truth, np.ones((4000, 1)), np.ones(4000))
    assert sign.temperature == pytest.approx(2.5, rel=0.1)


def test_doubt_makes_a_reading_less_sure(sign):
    assert [calibrated(np.array([0, 2.0]), sign, doubt)[1] for doubt in (1, 2)] == pytest.approx(
        [0.881, 0.731], abs=1e-3
    )


def test_a_few_right_readings_do_not_make_all_sure():
    assert uncertain_below([np.tile([0.3, 0.7], (4, 1))], [np.ones(4, int)]) > 0.9


def test_a_dispute_is_a_soft_target_and_a_blank_is_none():
    sample = Sample(
        "a", "x", "train", Path(), opinions={"model": {"fissures": "none"}, "predicted": {"fissures": "light"}}
    )
    assert target(sample, "fissures") == pytest.approx([0.33, 0.67])
    assert not target(sample, "fissures", soft=False).any()
    assert not target(sample, "spots").any()
