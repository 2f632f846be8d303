import re

import pytest
import torch
from photos import ROOT

from tongue_demo.networks.parts import REVISIONS
from tongue_demo.networks.runtime import choose_device, fold_batch_norms, inference_copy
from tongue_demo.networks.segmenters import SEGMENTERS
from tongue_demo.networks.systems import SEGMENTER_SYSTEMS
from tongue_demo.training.segmenter import RECIPES
from tongue_demo.training.teacher import DINO


@pytest.mark.parametrize(("name", "count"), [("unet", 412_865), ("resunet", 8_220_993), ("double-unet", 29_290_274)])
def test_parameter_counts_are_the_papers(name, count):
    assert sum(parameter.numel() for parameter in SEGMENTERS[name]().parameters()) == count


@pytest.mark.parametrize("name", SEGMENTER_SYSTEMS)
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


def test_packed_kernels_keep_the_answer_at_any_size(analyzer):
    network = analyzer.classifiers[0].network
    quick = inference_copy(network, analyzer.device)
    for size in (224, 96):
        images = torch.rand(1, 3, size, size, device=analyzer.device)
        assert torch.allclose(quick.cells(images), network.cells(images), atol=1e-3)


def test_the_default_device_is_never_mps(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("mps"))
    assert choose_device().type in ("cpu", "cuda")


def test_every_starting_point_is_pinned():
    code = "".join(path.read_text("utf-8") for path in (ROOT / "tongue_demo").rglob("*.py"))
    assert set(re.findall(r'"(timm/[\w.]+)"', code)) | {f"timm/{name}" for name in DINO.values()} == set(REVISIONS)
    assert all(re.fullmatch("[0-9a-f]{40}", revision) for revision in REVISIONS.values())
