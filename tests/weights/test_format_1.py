"""The first release's weights folder, taken from the repository's history, still gives what it gave then."""

import subprocess

import pytest
from photos import ROOT

from tongue_demo import Analyzer
from tongue_demo.weights.card import render_card

FIRST_RELEASE = "a2bbeee"
BOX = (27, 85, 613, 612)
READINGS = {
    "tongue_color": ("pale", 0.941),
    "texture": ("tender", 0.981),
    "shape": ("puffy", 0.891),
    "spots": ("absent", 0.999),
    "fissures": ("absent", 1.0),
    "tooth_marks": ("present", 1.0),
    "coating_color": ("white", 0.999),
    "coating_thickness": ("thin", 0.997),
    "coating_moisture": ("moist", 0.987),
    "coating_texture": ("normal", 0.987),
    "peeling": ("absent", 0.999),
}


def as_released(path):
    return subprocess.check_output(["git", "show", f"{FIRST_RELEASE}:{path}"], cwd=ROOT)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format-1")
    for name in ("weights.json", "segmenter.safetensors", "classifier.safetensors"):
        (folder / name).write_bytes(as_released(f"tongue_demo/bundled/{name}"))
    return folder


def test_it_opens_whole_and_unchanged(folder):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    analyzer = Analyzer(folder)
    result = analyzer.analyze(as_released("examples/synthetic-4-pale-tooth-marks.jpg"))
    assert result.weights_version == "7157d19ac42b"
    assert result.box == pytest.approx(BOX, abs=1)
    for feature, (label, confidence) in READINGS.items():
        assert result.readings[feature].label == label
        assert result.readings[feature].confidence == pytest.approx(confidence, abs=0.02)
    assert (result.readings["tooth_marks"].grade, bool(result.marks["tooth_marks"].count)) == (None, True)
    assert result.readings["fissures"].test_score["photos"] == 967
    assert "| **mean** |  |  | 72.9 | 89.8" in render_card(analyzer.weights.manifest)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
