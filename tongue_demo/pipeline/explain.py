"""Heatmaps: where in the crop the evidence for a class lies."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from tongue_demo.networks.runtime import copy_sharing_parameters
from tongue_demo.photo.geometry import Matrix, sample
from tongue_demo.pipeline.classify import Evidence


def grad_cam(evidence: Evidence, feature: str, index: int) -> np.ndarray:
    """After global pooling, a linear head's gradient is its weights, so no backward pass is needed."""
    weights = evidence.network.get_parameter(f"heads.{feature}.weight")[index]
    cells = _stretched((evidence.cells @ weights).relu().cpu().numpy())
    return _stretched(cv2.resize(cells, evidence.images.shape[-2:]))


class OneHead(nn.Module):
    """The network with a single output, as pytorch-grad-cam expects."""

    def __init__(self, network: nn.Module, feature: str) -> None:
        super().__init__()
        self.network = copy_sharing_parameters(network)  # so that hooks do not fire for other threads' photos
        self.feature = feature

    def forward(self, images: Tensor) -> Tensor:
        return self.network(images)[self.feature]


@torch.inference_mode(False)
@torch.enable_grad()
def layer_cam(evidence: Evidence, feature: str, index: int) -> np.ndarray:
    """LayerCAM on the second and third blocks, whose cells are 8 and 16 pixels wide instead of 32."""
    from pytorch_grad_cam import LayerCAM
    from pytorch_grad_cam.utils.model_targets import ClassifierOutputTarget

    model = OneHead(evidence.network, feature)
    with LayerCAM(model, [model.get_submodule(f"network.trunk.layer{block}") for block in (2, 3)]) as method:
        return method(evidence.images.clone().requires_grad_(), [ClassifierOutputTarget(index)])[0]


METHODS = {"gradcam": grad_cam, "layercam": layer_cam}


@dataclass(frozen=True)
class Explainer:
    evidence: dict[str, Evidence]  # by feature
    matrix: Matrix  # from the crop to the photo
    size: tuple[int, int]

    def __call__(self, feature: str, index: int, method: str) -> np.ndarray:
        explain = METHODS.get(method.lower().replace("-", "").replace("_", ""))
        if not explain:
            raise ValueError(f"Unknown method {method!r}. Choose from: {', '.join(METHODS)}.")
        evidence = self.evidence[feature]
        heat = sample(explain(evidence, feature, index), np.linalg.inv(evidence.matrix) @ self.matrix, self.size)
        return heat.clip(0, 1, out=heat)


def _stretched(heat: np.ndarray) -> np.ndarray:
    heat = heat - heat.min()
    return heat / (heat.max() + 1e-7)
