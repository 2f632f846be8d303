import re

import numpy as np
import pytest
import torch
from photos import ROOT, picture

from tongue_demo.networks.architectures import SEGMENTERS
from tongue_demo.networks.parts import REVISIONS
from tongue_demo.networks.torch_runtime import choose_device, fold_batch_norms, torch_runner
from tongue_demo.training.segmenter import RECIPES
from tongue_demo.training.teacher import DINO
from tongue_demo.weights.torch_networks import load_network


@pytest.mark.parametrize(("name", "count"), [("unet", 412_865), ("resunet", 8_220_993), ("double-unet", 29_290_274)])
def test_parameter_counts_are_the_papers(name, count):
    assert sum(parameter.numel() for parameter in SEGMENTERS[name]().parameters()) == count


@pytest.mark.parametrize("name", SEGMENTERS)
def test_folding_batch_norms_keeps_the_answer(name):
    torch.manual_seed(0)
    network, images = SEGMENTERS[name](), torch.rand(2, 3, 64, 64)
    with torch.no_grad():
        network(images)  # moves the running statistics
        before = network.eval()(images).logits
        fold_batch_norms(network)
        assert before.shape == (2, 2 if name == "double-unet" else 1, 64, 64)
        assert torch.allclose(network(images).logits, before, atol=1e-4)
    assert name in RECIPES


def test_the_exports_answer_as_torch_does(analyzer):
    weights, networks = analyzer.weights, analyzer.networks
    for size in (160, 256):
        pixels = np.asarray(picture().resize((size, size)))
        in_torch = torch_runner(load_network(weights.folder, weights.manifest.segmenter), choose_device("cpu"))
        for ours, theirs in zip(networks.segmenter.run(pixels), in_torch(pixels), strict=True):
            assert np.allclose(ours, theirs, atol=5e-3)
    pixels, classifier = np.asarray(picture().resize((224, 224))), networks.classifiers["fissures"]
    in_torch = torch_runner(load_network(weights.folder, classifier.info), choose_device("cpu"))
    ours, theirs = (run(pixels)[0].mean((0, 1)) for run in (classifier.run, in_torch))
    assert np.corrcoef(ours, theirs)[0, 1] > 0.995


def test_the_default_device_is_never_mps(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("mps"))
    assert choose_device().type in ("cpu", "cuda")


def test_every_starting_point_is_pinned():
    code = "".join(path.read_text("utf-8") for path in (ROOT / "tongue_demo").rglob("*.py"))
    assert set(re.findall(r'"(timm/[\w.]+)"', code)) | {f"timm/{name}" for name in DINO.values()} == set(REVISIONS)
    assert all(re.fullmatch("[0-9a-f]{40}", revision) for revision in REVISIONS.values())
