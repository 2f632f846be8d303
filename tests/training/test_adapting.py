"""The recipe of the bundled classifier, on a corpus of a few synthetic pictures."""

from functools import partial

import numpy as np
import pytest
import torch
from photos import example, flower, picture

from tongue_demo import Analyzer, NoTongueFound
from tongue_demo.cli import main
from tongue_demo.features import FEATURES
from tongue_demo.photo.geometry import depth
from tongue_demo.photo.reading import read_photo
from tongue_demo.training.augment.surroundings import cropped_tightly, with_other_skin
from tongue_demo.training.fit import move_back


@pytest.fixture
def corpus(tmp_path, analyzer):
    """To this corpus, the yellow tongue is an underside."""
    folder = tmp_path / "corpus"
    (folder / "labels").mkdir(parents=True)
    photos, labels, grades = ["id,source,split,image,view"], [f"id,{','.join(FEATURES)}"], ["id,fissures,tooth_marks"]
    for name in ("fissures", "pale-tooth-marks", "red", "yellow-coating", "flower"):
        view = {"yellow-coating": "under", "flower": "none"}.get(name, "top")
        for number, split in enumerate(["train", "train", "val"]):
            photo, id_ = (flower() if name == "flower" else picture(name)).rotate(3 * number), f"{name}{number}"
            photo.save(folder / f"{id_}.jpg", quality=95)
            photos.append(f"{id_},wild,{split},{id_}.jpg,{view}")
            if view == "top":
                labels.append(",".join([id_, *(each.label for each in analyzer.analyze(photo).readings.values())]))
                grades.append(f"{id_},severe,severe")
    for file, lines in {"photos": photos, "labels/reference": labels, "labels/model": grades}.items():
        (folder / f"{file}.csv").write_text("\n".join(lines))
    return folder


def test_an_adapted_classifier_learns_the_views_and_keeps_its_readings(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("tongue_demo.training.refit.LOOKS", 100)
    out = tmp_path / "out"
    assert main(["train", "adapt-classifier", "--data", str(corpus), "--out", str(out), "--steps=2", "--batch=2"]) == 0
    adapted = Analyzer(out)
    assert [each.file for each in adapted.weights.manifest.classifiers] == ["classifier.safetensors"]
    assert adapted.analyze(example("fissures")).readings["fissures"].label == "present"
    with pytest.raises(NoTongueFound) as refusal:
        adapted.analyze(example("yellow-coating"))
    assert refusal.value.code == "underside"


@pytest.mark.parametrize("seed", range(5))
def test_other_surroundings_leave_the_tongue_as_it_is(clean, seed):
    upright, random = clean.outline.upright(read_photo(example("fissures")), 224), np.random.default_rng(seed)
    inner = depth(upright.mask) > 0.05
    for change in (with_other_skin, partial(cropped_tightly, into=0)):
        changed = change(upright.picture, upright.mask, random)
        assert (changed[inner] == upright.picture[inner]).all()
        assert (changed != upright.picture).any()


def test_moving_back_blends_the_weights_and_the_norms():
    start, network = torch.nn.BatchNorm1d(1), torch.nn.BatchNorm1d(1)
    network.weight.data.fill_(2)
    network.running_mean.fill_(1)
    move_back(network, start, 0.25)
    assert (network.weight.item(), network.running_mean.item()) == (1.75, 0.75)
