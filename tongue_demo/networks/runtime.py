"""Running a network quickly on whatever processor is here."""

import copy
from itertools import pairwise
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from tongue_demo.errors import DeviceError

Network = TypeVar("Network", bound=nn.Module)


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
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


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


def copy_sharing_parameters(network: Network) -> Network:
    """New modules on the same parameters."""
    return copy.deepcopy(network, {id(parameter): parameter for parameter in network.parameters()})


class PackedConvolution(nn.Module):
    """Keeps its kernel in oneDNN's layout. `Conv2d` converts it on every call, a quarter of ResNet-34's time."""

    def __init__(self, layer: nn.Conv2d, dtype: torch.dtype) -> None:
        super().__init__()
        self.kernel, self.dtype = layer.weight, dtype
        self.bias = None if layer.bias is None else layer.bias.to(dtype)
        self.geometry = layer.padding, layer.stride, layer.dilation, layer.groups
        self._packed: tuple[int, Tensor | None] = 0, None

    def forward(self, features: Tensor) -> Tensor:
        threads, kernel = self._packed
        if threads != torch.get_num_threads():  # the best layout depends on their number
            plain = self.kernel.to(self.dtype)
            kernel = torch.ops.mkldnn._reorder_convolution_weight(plain, *self.geometry, features.shape)
            self._packed = torch.get_num_threads(), kernel
        features = features.to(self.dtype)
        return torch.ops.mkldnn._convolution_pointwise(features, kernel, self.bias, *self.geometry, "none", [], "")


def inference_copy(network: Network, device: torch.device, dtype: torch.dtype = torch.float32) -> Network:
    """A prepared network for forward passes alone. Only x86 processors gain, and only there does `dtype` count."""
    is_x86 = device.type == "cpu" and "AVX" in torch.backends.cpu.get_cpu_capability()
    if not (is_x86 and torch.backends.mkldnn.is_available()):
        return network
    quick = copy_sharing_parameters(network)
    for name, layer in list(quick.named_modules()):
        if isinstance(layer, nn.Conv2d):
            quick.set_submodule(name, PackedConvolution(layer, dtype))
    return quick
