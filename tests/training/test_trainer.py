import json
import re

import numpy as np
import pytest
import torch
from photos import example, flower, picture
from PIL import Image

from tongue_demo import Analyzer
from tongue_demo.cli import main
from tongue_demo.networks.light_unet import LightUNet
from tongue_demo.networks.resnet import FeatureResNet
from tongue_demo.training.fit import Run, fit, on_plateau


@pytest.fixture(scope="module")
def clinic(tmp_path_factory, analyzer):
    """A clinic whose labels disagree with the bundled weights: to it the red tongue is the thick-coated one."""
    folder = tmp_path_factory.mktemp("clinic")
    (folder / "masks").mkdir()
    lines = ["照片;舌苔厚薄;split;has_tongue;裂纹"]
    for name, label in (("red", "厚"), ("yellow-coating", "薄")):
        for number, split in enumerate(["train"] * 4 + ["val", "val", "test"]):
            photo = picture(name).rotate(3 * number).resize((320, 320))
            photo.save(folder / f"{name}{number}.jpg", quality=95)
            Image.fromarray(analyzer.analyze(photo).photo_mask()).save(folder / f"masks/{name}{number}.png")
            lines.append(f"{name}{number}.jpg;{label};{split};;无")
    flower().save(folder / "flower.jpg")
    (folder / "labels.csv").write_text("\n".join([*lines, "flower.jpg;;train;no"]), "utf-8-sig")
    return folder


def train(clinic, out, *options):
    return main(["train", *options, "--data", str(clinic), "--out", str(out)])


@pytest.mark.parametrize("few", [600, 0], ids=["the heads", "the trunk"])
def test_a_fine_tune_changes_the_feature_that_gains_and_no_other(clinic, tmp_path, analyzer, capsys, monkeypatch, few):
    monkeypatch.setattr("tongue_demo.training.fine_tuning.FEW_PHOTOS", few)
    assert train(clinic, tmp_path, "--steps", "24", "--batch", "4", "--labelled-by", "people") == 0
    printed = capsys.readouterr().out
    assert re.search(r"coating_thickness \| \d+ \| 0.0 \| 100.0 \| fine-tuned", printed)
    assert re.search(r"fissures \| \d+ \| 100.0 \| 100.0 \| starting weights", printed)
    assert ("cross-validated by person" in printed) == bool(few)
    before, after = (each.analyze(example("red")).readings for each in (analyzer, Analyzer(tmp_path)))
    tuned = after.pop("coating_thickness")
    assert (before.pop("coating_thickness").label, tuned.label) == ("thin", "thick")
    assert [each.probabilities for each in after.values()] == [each.probabilities for each in before.values()]
    assert tuned.label_source == "people_in_part"
    assert (tuned.test_score["photos"], tuned.test_score["accuracy"]) == (2, 1)
    card = (tmp_path / "weights_card.md").read_text("utf-8")
    assert "15 photos supplied" in card
    assert "TonguExpert" in card
    assert train(clinic, tmp_path) == 2  # finished weights are never overwritten


@pytest.mark.parametrize("systems", [("unet",), ("light-unet", "marker"), ("separate-resnet34",)])
def test_a_named_system_gives_a_weights_folder_that_opens(clinic, tmp_path, monkeypatch, systems):
    for network in (LightUNet, FeatureResNet):
        monkeypatch.setattr(network, "load_pretrained", lambda _: None)  # the tests download nothing
    assert (
        train(
            clinic,
            tmp_path,
            *systems,
            "--steps",
            "3",
            "--batch",
            "2",
            "--size",
            "64",
            "--features",
            "coating_thickness",
        )
        == 0
    )
    manifest = Analyzer(tmp_path).weights.manifest
    if systems == ("separate-resnet34",):
        assert (manifest.classifiers[-1].features, manifest.classifiers[-1].masked) == (["coating_thickness"], True)
        assert manifest.features["coating_thickness"].label_source == "unstated"
    else:
        assert (manifest.segmenter.architecture, manifest.segmenter.size) == (systems[0], 64)
        assert manifest.features["spots"].test_score is None


def test_an_adapted_segmenter_is_new_and_still_outlines(clinic, tmp_path, analyzer, clean):
    assert train(clinic, tmp_path, "adapt-segmenter", "--steps", "3", "--batch", "2") == 0
    adapted = Analyzer(tmp_path)
    assert adapted.weights.manifest.segmenter.sha256 != analyzer.weights.manifest.segmenter.sha256
    assert adapted.analyze(example("fissures")).outline.overlap(clean.outline) > 0.97


def test_evaluate_writes_its_figures_once(clinic, tmp_path):
    arguments = ["evaluate", "--data", str(clinic), "--out", str(tmp_path)]
    assert main(arguments) == 0
    report = json.loads((tmp_path / "evaluation.json").read_text("utf-8"))
    assert report["sources"]["own"]["masks"]["iou"] > 0.97
    assert report["features"]["coating_thickness"]["confusion"][1] == [1, 0, 0]
    assert report["steadiness"]["worst"] > 0.7
    assert "Confusion matrices" in (tmp_path / "evaluation.md").read_text("utf-8")
    assert Image.open(tmp_path / "reliability.png").width > 100
    assert main(arguments) == 2


def fitted_line(checkpoint, stop_at=None, validate=lambda network: -abs(network.weight.item() - 3)):
    def loss(batch, progress):
        if stop_at and progress >= stop_at:
            raise KeyboardInterrupt
        return (network(batch[0]) - 3 * batch[0] + torch.randn(4, 1) / 10).square().mean()

    torch.manual_seed(0)
    network = torch.nn.Linear(1, 1)
    run = Run(checkpoint, steps=100, batch=4, seed=0, device=torch.device("cpu"), workers=0)
    fit(
        network,
        run,
        lambda random: (random.standard_normal(1, np.float32),),
        loss,
        validate,
        torch.optim.Adam(network.parameters(), 0.2),
    )
    return network.weight.item()


def test_a_resumed_run_ends_exactly_as_an_unbroken_one(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        fitted_line(tmp_path / "broken.pt", stop_at=0.25)
    assert fitted_line(tmp_path / "broken.pt") == fitted_line(tmp_path / "whole.pt") == pytest.approx(3, abs=0.05)


def test_the_best_checkpoint_is_kept_not_the_last(tmp_path):
    assert fitted_line(tmp_path / "run.pt", validate=lambda network: -network.weight.item()) < 2


def test_a_plateau_lowers_the_rate_and_then_stops():
    assert [on_plateau(0, [1, 2, *[0] * stalls]) for stalls in range(5)] == [1, 1, 0.1, 0.1, 0]
