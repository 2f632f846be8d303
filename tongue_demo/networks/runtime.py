"""Running a network quickly on whatever processor is here."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_bfloat16(device: torch.device) -> bool:
    """In hardware: emulation is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device))


def as_batch(pictures: np.ndarray | Tensor, device: torch.device) -> Tensor:
    """From RGB uint8 (batch, height, width, 3) to a network's input, which stays channels-last in memory."""
    return torch.as_tensor(pictures).to(device, non_blocking=True).permute(0, 3, 1, 2) / 255


def fold_batch_norms(module: nn.Module) -> None:
    """Merge each batch norm into the convolution that was registered just before it."""
    for (name, layer), (next_name, following) in pairwise(list(module.named_children())):
        if isinstance(layer, nn.Conv2d) and isinstance(following, nn.BatchNorm2d):
            setattr(module, name, fuse_conv_bn_eval(layer, following))
            setattr(module, next_name, getattr(following, "act", nn.Identity()))  # timm's norms hold the activation
    for child in module.children():
        fold_batch_norms(child)


def place(network: nn.Module, device: torch.device) -> None:
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]


def prepare_for_inference(network: nn.Module, device: torch.device) -> None:
    fold_batch_norms(network.eval())
    place(network.requires_grad_(False), device)
