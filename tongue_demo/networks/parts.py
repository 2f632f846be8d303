"""What the architectures share."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

# The starting weights on the Hub, pinned so that a recipe always starts from the same ones.
REVISIONS = {
    "timm/mobilenetv3_large_100.ra_in1k": "96f46a1c52932f27492dff66c72378eb99b443a7",
    "timm/resnet34.tv_in1k": "1b7b21cca82ff974d341713f777bf740c2db38c4",
    "timm/vgg16.tv_in1k": "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f",
    "timm/vit_small_patch14_dinov2.lvd142m": "4610ca143709d58a633b6397a74412c2c3842454",
    "timm/vit_base_patch14_dinov2.lvd142m": "4685c99dabffe5affac90bd99dbffd25801ae58d",
}


class Masks(NamedTuple):
    logits: Tensor  # (batch, masks, height, width); the last mask is the answer
    directions: Tensor | None = None  # (batch, 4, h, w): x, y of the tongue's 'down', then of the mouth's
    presence: Tensor | None = None  # (batch,): logit that the picture holds a tongue


class Network(nn.Module):
    def outputs(self, images: Tensor) -> list[Tensor]:
        """What the pipeline takes from a forward pass."""
        raise NotImplementedError

    def load_pretrained(self) -> None:
        """Start from ImageNet weights, where the architecture has any."""


class MaskNetwork(Network):
    """A segmenter. `forward` returns `Masks`."""

    def outputs(self, images: Tensor) -> list[Tensor]:
        logits, *pose = self(images)
        return [logits[:, -1], *(each for each in pose if each is not None)]


class Standardize(nn.Module):
    """The input scaling that ImageNet weights expect."""

    mean: Tensor
    deviation: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.tensor([0.485, 0.456, 0.406]).view(1, 3, 1, 1))
        self.register_buffer("deviation", torch.tensor([0.229, 0.224, 0.225]).view(1, 3, 1, 1))

    def forward(self, images: Tensor) -> Tensor:
        return (images - self.mean) / self.deviation


class Decoder(nn.ModuleList):
    """Blocks that each double the size and join a skip connection, given coarsest first."""

    def __init__(
        self, block: Callable[[int, int], nn.Module], channels: int, skips: Iterable[int], widths: Iterable[int]
    ) -> None:
        steps = zip(pairwise([channels, *widths]), skips, strict=True)
        super().__init__(block(below + skip, width) for (below, width), skip in steps)

    def forward(self, features: Tensor, skips: Iterable[Tensor]) -> Tensor:
        for block, skip in zip(self, skips, strict=True):
            features = block(torch.cat([resize(features, skip).to(skip.dtype), skip], 1))
        return features


class PoolingEncoder(nn.ModuleList):
    """Blocks that are each followed by max pooling. Returns the result and the skips, coarsest first."""

    def __init__(self, block: Callable[[int, int], nn.Module], widths: Iterable[int]) -> None:
        super().__init__(block(*step) for step in pairwise([3, *widths]))

    def forward(self, features: Tensor) -> tuple[Tensor, list[Tensor]]:
        skips = []
        for block in self:
            skips.append(block(features))
            features = functional.max_pool2d(skips[-1], 2)
        return features, skips[::-1]


def resize(features: Tensor, like: Tensor) -> Tensor:
    return functional.interpolate(features, like.shape[-2:], mode="bilinear")


def convolution(inputs: int, outputs: int, kernel: int = 3, dilation: int = 1, bias: bool = True) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, padding=dilation * (kernel // 2), dilation=dilation, bias=bias),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def double_convolution(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(convolution(inputs, outputs), convolution(outputs, outputs))


def pretrained_state(repository: str) -> dict[str, Tensor]:
    return load_file(hf_hub_download(repository, "model.safetensors", revision=REVISIONS[repository]))


def load_part(module: nn.Module, repository: str) -> None:
    """Fill all of `module` from a Hub checkpoint that may hold more."""
    state = pretrained_state(repository)
    module.load_state_dict({name: state[name] for name in module.state_dict()})
