"""The heatmaps that need a backward pass, through pytorch-grad-cam."""

import numpy as np
import torch
from pytorch_grad_cam import LayerCAM
from pytorch_grad_cam.utils.model_targets import ClassifierOutputTarget
from torch import Tensor, nn

from tongue_demo.networks.torch_runtime import as_batch, copy_sharing_parameters


class OneHead(nn.Module):
    """The classifier with a single output, as pytorch-grad-cam expects."""

    def __init__(self, network: nn.Module, feature: str) -> None:
        super().__init__()
        self.network = copy_sharing_parameters(network)  # so that hooks do not fire for other threads' photos
        self.feature = feature

    def forward(self, images: Tensor) -> Tensor:
        return self.network(images)[self.feature]


@torch.inference_mode(False)
@torch.enable_grad()
def layer_cam(network: nn.Module, picture: np.ndarray, feature: str, index: int) -> np.ndarray:
    """On the second and third blocks, whose cells are 8 and 16 pixels wide instead of 32."""
    model, images = OneHead(network, feature), as_batch(picture[None].copy(), torch.device("cpu"))
    with LayerCAM(model, [model.get_submodule(f"network.trunk.layer{block}") for block in (2, 3)]) as method:
        return method(images.requires_grad_(), [ClassifierOutputTarget(index)])[0]
