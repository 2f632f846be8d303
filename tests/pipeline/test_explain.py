from dataclasses import replace

import cv2
import numpy as np
import pytest
import torch
from photos import example, picture
from pytorch_grad_cam import GradCAM
from pytorch_grad_cam.utils.model_targets import ClassifierOutputTarget

from tongue_demo import Analyzer
from tongue_demo.features import FEATURES
from tongue_demo.networks.gradient_maps import OneHead
from tongue_demo.networks.torch_runtime import as_batch
from tongue_demo.photo.geometry import depth
from tongue_demo.photo.reading import read_photo
from tongue_demo.pipeline.explain import grad_cam
from tongue_demo.render.layers import class_to_show, heat_bands


@pytest.mark.parametrize("feature", FEATURES)
def test_grad_cam_equals_the_librarys(analyzer, feature):
    photo, classifier = read_photo(example("pale-tooth-marks")), analyzer.networks.classifiers[feature]
    evidence = classifier(analyzer.analyze(photo).outline.upright(photo, 224))
    model, images = OneHead(classifier.torch_network, feature), as_batch(evidence.picture[None], torch.device("cpu"))
    evidence = replace(evidence, cells=model.network.cells(images)[0].numpy())  # in float32, as the library has them
    with GradCAM(model, [model.network.trunk.layer4]) as library:
        for index in range(len(FEATURES[feature])):
            expected = library(images.clone().requires_grad_(), [ClassifierOutputTarget(index)])[0]
            ours = cv2.resize(grad_cam(evidence, feature, index), (224, 224))
            assert np.abs(ours / (ours.max() + 1e-7) - expected).max() < 2e-3


@pytest.mark.parametrize("method", ["gradcam", "layercam"])
def test_heat_turns_with_the_crop(analyzer, method):
    upright, sideways = (analyzer.analyze(picture("red-tip-spots").rotate(degrees)) for degrees in (0, 90))
    for result, axis in ((upright, 0), (sideways, 1)):
        heat = result.heatmap("spots", "present", method)
        assert heat.shape == result.mask.shape
        assert heat.min() >= 0
        assert not heat[~result.mask].any()
        assert 0.85 < heat.max() <= 1
        root, tip = np.array_split(heat, 2, axis)
        assert tip.sum() > 1.3 * root.sum()  # where the spots were drawn


@pytest.mark.parametrize("method", ["gradcam", "layercam"])
def test_tooth_marks_glow_nearer_the_rim_than_fissures(analyzer, method):
    def mean_depth(name, feature):
        result = analyzer.analyze(example(name))
        return np.average(depth(result.mask), weights=result.heatmap(feature, "present", method) * result.mask)

    assert mean_depth("pale-tooth-marks", "tooth_marks") < mean_depth("fissures", "fissures") - 0.1


def test_a_sign_that_is_not_there_does_not_glow(clean):
    assert not heat_bands(clean, "peeling", class_to_show(clean, "peeling"))
    assert all(heat_bands(clean, "fissures", class_to_show(clean, "fissures")).values())


@pytest.mark.parametrize("arguments", [("cracks",), ("fissures", "deep"), ("fissures", None, "magic")])
def test_a_wrong_name_lists_the_right_ones(clean, arguments):
    with pytest.raises(ValueError, match="Choose from"):
        clean.heatmap(*arguments)


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_layer_cam_works_where_the_caller_turned_gradients_off(clean, mode):
    with mode():
        heat = Analyzer().analyze(example("fissures")).heatmap("fissures", method="layercam")
    assert np.allclose(heat, clean.heatmap("fissures", method="layercam"), atol=0.02)
