"""Running a network in PyTorch: to train it, to export it, on a GPU, and for heatmaps that need gradients."""

import copy
from itertools import pairwise
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from tongue_demo.errors import DeviceError
from tongue_demo.networks.parts import Network
from tongue_demo.networks.runtime import Runner

Module = TypeVar("Module", bound=nn.Module)


def choose_device(name: str | None = None) -> torch.device:
    """By default CUDA or the CPU. Never Apple's MPS, which crashes when threads share it."""
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:  # torch raises each, by kind of device and of build
        choices = "cpu or cuda" if torch.cuda.is_available() else "cpu"
        raise DeviceError(f"There is no device '{name}' on this machine. Use {choices}.") from error
    return device


def has_bfloat16(device: torch.device) -> bool:
    """In hardware: emulation is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device))


def as_batch(pictures: np.ndarray | Tensor, device: torch.device) -> Tensor:
    """From RGB uint8 (batch, height, width, 3) to a network's input, which stays channels-last in memory."""
    return torch.as_tensor(pictures).to(device).permute(0, 3, 1, 2) / 255


def fold_batch_norms(module: nn.Module) -> None:
    """Merge each batch norm into the convolution that was registered just before it."""
    for (name, layer), (next_name, following) in pairwise(list(module.named_children())):
        if isinstance(layer, nn.Conv2d) and isinstance(following, nn.BatchNorm2d):
            setattr(module, name, fuse_conv_bn_eval(layer, following))
            setattr(module, next_name, getattr(following, "act", nn.Identity()))  # timm's norms hold the activation
    for child in module.children():
        fold_batch_norms(child)


def move_to_device(network: nn.Module, device: torch.device) -> None:
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]


def prepare_for_inference(network: nn.Module, device: torch.device) -> None:
    fold_batch_norms(network.eval())
    move_to_device(network.requires_grad_(False), device)


def copy_sharing_parameters(network: Module) -> Module:
    return copy.deepcopy(network, {id(parameter): parameter for parameter in network.parameters()})


class OnePicture(nn.Module):
    """A prepared network from one picture's bytes to its outputs. This is what is exported."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, picture: Tensor) -> list[Tensor]:
        return [each[0] for each in self.network.outputs(picture[None].permute(0, 3, 1, 2).float() / 255)]


def torch_runner(network: Network, device: torch.device) -> Runner:
    """Takes `network` over: it can no longer be trained or saved."""
    prepare_for_inference(network, device)

    @torch.no_grad()
    def run(picture: np.ndarray) -> list[np.ndarray]:
        return [each.cpu().numpy() for each in OnePicture(network)(torch.tensor(picture, device=device))]

    return run
