import json
import shutil

import pytest
from photos import ROOT

from tongue_demo import Analyzer, WeightsError
from tongue_demo.weights.card import CARD, render_card
from tongue_demo.weights.loading import BUNDLED, MANIFEST, open_weights


def edited(change):
    def edit(folder):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        change(manifest)
        (folder / MANIFEST).write_text(json.dumps(manifest))

    return edit


def flip_a_bit(folder):
    content = bytearray((folder / "segmenter.safetensors").read_bytes())
    content[-1000] ^= 1
    (folder / "segmenter.safetensors").write_bytes(content)


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (shutil.rmtree, "no weights folder"),
        (lambda folder: (folder / MANIFEST).unlink(), "weights.json is missing"),
        (lambda folder: (folder / MANIFEST).write_text("{"), "damaged"),
        (lambda folder: (folder / "classifier.safetensors").unlink(), "classifier.safetensors is missing"),
        (flip_a_bit, "checksum"),
        (edited(lambda manifest: manifest.update(format_version=3)), "format version 3"),
        (edited(lambda manifest: manifest["features"].pop("spots")), "eleven features"),
        (edited(lambda manifest: manifest["segmenter"].update(file="../other.safetensors")), "damaged"),
        (edited(lambda manifest: manifest["segmenter"].update(architecture="unet")), "does not hold a unet"),
        (edited(lambda manifest: manifest["segmenter"].update(architecture="future")), "this release lacks"),
    ],
)
def test_bad_weights_give_a_clear_error(tmp_path, harm, message):
    folder = shutil.copytree(BUNDLED, tmp_path / "weights")
    harm(folder)
    with pytest.raises(WeightsError, match=message):
        Analyzer(folder)


def test_the_variable_never_falls_back_to_the_bundled_weights(monkeypatch, tmp_path):
    monkeypatch.setenv("TONGUE_DEMO_WEIGHTS", str(tmp_path / "gone"))
    with pytest.raises(WeightsError, match="gone"):
        open_weights()


def test_a_mistyped_folder_is_not_sought_on_the_hub(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs").mkdir()
    with pytest.raises(WeightsError, match="no weights folder at 'runs/mine'"):
        open_weights("runs/mine")


def test_the_bundled_weights_fit_their_budget_and_their_card():
    manifest = open_weights().manifest
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 55_000_000
    assert manifest.evaluation["weights_version"] == manifest.version
    assert (ROOT / CARD).read_text("utf-8") == render_card(manifest)
