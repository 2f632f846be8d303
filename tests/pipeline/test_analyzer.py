import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from photos import example, gap, picture
from PIL import Image

import tongue_demo
from tongue_demo.data.examples import synthetic_examples
from tongue_demo.features import FEATURES


def test_the_result_keeps_the_contract(clean):
    assert clean.crop.dtype == np.uint8
    assert clean.mask.dtype == bool
    assert clean.mask.shape == clean.crop.shape[:2]
    boxed = cv2.resize(np.asarray(picture().crop(clean.box)), clean.mask.shape[::-1])
    assert np.abs(boxed.astype(int) - clean.crop).mean() < 1.5
    assert {name: tuple(reading.probabilities) for name, reading in clean.readings.items()} == FEATURES
    for reading in clean.readings.values():
        assert sum(reading.probabilities.values()) == pytest.approx(1)
        assert reading.confidence == max(reading.probabilities.values())
    assert clean.warnings == []
    plain = clean.to_dict()
    assert json.loads(json.dumps(plain, allow_nan=False)) == plain
    assert plain["readings"]["fissures"]["label"] == "present"


def test_every_kind_of_input_gives_the_same_result(clean):
    path = example("fissures")
    for source in (str(path), path.read_bytes(), picture(), np.asarray(picture())):
        assert gap(tongue_demo.analyze(source), clean) < 1e-4


@pytest.mark.parametrize("made", synthetic_examples(), ids=lambda each: each.name)
def test_an_example_reads_surely_as_what_it_was_made_to_show(analyzer, made):
    result = analyzer.analyze(made.path)
    assert {feature: result.readings[feature].stated for feature in made.labels} == made.labels
    assert result.warnings == []


def test_a_given_mask_is_used_as_it_is(analyzer, clean, tmp_path):
    mask = clean.photo_mask()
    assert mask.shape == (640, 640)
    assert gap(analyzer.analyze(example("fissures"), mask=mask), clean) < 0.02
    mask[500:] = False
    Image.fromarray(mask).save(tmp_path / "mask.png")
    for given in (mask, mask * np.uint8(255), Image.fromarray(mask), tmp_path / "mask.png"):
        result = analyzer.analyze(example("fissures"), mask=given)
        assert (result.route, result.segmenter) == ("given", "given")
        assert (result.photo_mask() == mask).all()
    with pytest.raises(tongue_demo.NoTongueFound, match="empty"):
        analyzer.analyze(example("fissures"), mask=np.zeros_like(mask))
    with pytest.raises(ValueError, match="not the shape"):
        analyzer.analyze(example("fissures"), mask=clean.mask)


def test_a_notebook_shows_pictures_and_a_table(clean):
    assert len(repr(clean)) < 200
    shown = clean._repr_html_()
    assert (shown.count("<img"), shown.count("<tr data-feature"), shown.count("<script")) == (3, 11, 0)


def test_readings_carry_their_source_score_and_unlearned_classes(clean):
    assert clean.readings["texture"].label_source == "model"
    assert clean.readings["fissures"].label_source == "people_in_part"
    assert clean.readings["fissures"].test_score["accuracy"] > clean.readings["fissures"].test_score["majority"]
    assert {label for reading in clean.readings.values() for label in reading.unlearned} == {"ashen", "swollen"}


def test_measurements_follow_the_picture(analyzer):
    red, yellow = (analyzer.analyze(example(name)).measurements for name in ("red", "yellow-coating"))
    assert yellow["coated_share"] > red["coated_share"] + 0.15
    white = analyzer.analyze(example("thick-white-coating")).measurements
    assert yellow["colors"]["coating"]["lab"][2] > white["colors"]["coating"]["lab"][2] + 3
    stretched = analyzer.analyze(picture("red").resize((640, 800)).rotate(90, expand=True)).measurements
    assert stretched["length_to_width"] == pytest.approx(1.25 * red["length_to_width"], rel=0.05)


def test_grabcut_outlines_the_same_tongue(analyzer, clean):
    result = analyzer.analyze(example("fissures"), segmenter="grabcut")
    assert result.segmenter == "grabcut"
    assert np.abs(np.subtract(result.box, clean.box)).max() < 70


def test_threads_do_not_disturb_one_another(analyzer):
    def work(name):
        return analyzer.analyze(example(name)).heatmap("spots", "present", "layercam")

    names = ["red", "red-tip-spots"] * 3
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(work, names))
    alone = {name: work(name) for name in set(names)}
    assert all(np.allclose(heat, alone[name], atol=0.02) for name, heat in zip(names, together, strict=True))


def test_errors_cross_processes():
    error = tongue_demo.UnreadablePhoto("too_many_bytes", {"limit": 5})
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [("cli", "numpy"), ("ui.page", "torch"), ("cli.bulk", "torch"), ("ui.server", "tongue_demo.training")],
)
def test_imports_stay_light(module, unwanted):
    code = f"import sys, tongue_demo.{module}; sys.exit({unwanted!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
