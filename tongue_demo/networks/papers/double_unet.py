"""The second paper's Double U-Net: the first network's mask gates the input of the second."""

import torch
from torch import Tensor, nn

from tongue_demo.networks.papers.vgg import VggEncoder
from tongue_demo.networks.parts import (
    Decoder,
    MaskNetwork,
    Masks,
    PoolingEncoder,
    Standardize,
    convolution,
    double_convolution,
)

WIDTHS = (256, 128, 64, 32)
VGG_SKIPS = (512, 256, 128, 64)
PYRAMID = 64


class ExcitedBlock(nn.Module):
    """Two convolutions, then squeeze-and-excite."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.convolutions = double_convolution(inputs, outputs)
        self.gate = nn.Sequential(
            nn.AdaptiveAvgPool2d(1),
            nn.Conv2d(outputs, outputs // 8, 1, bias=False),
            nn.ReLU(inplace=True),
            nn.Conv2d(outputs // 8, outputs, 1, bias=False),
            nn.Sigmoid(),
        )

    def forward(self, features: Tensor) -> Tensor:
        features = self.convolutions(features)
        return features * self.gate(features)


class AtrousPyramid(nn.Module):
    """Atrous spatial pyramid pooling (ASPP)."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.pooled = nn.Sequential(nn.AdaptiveAvgPool2d(1), convolution(inputs, PYRAMID, kernel=1))
        self.branches = nn.ModuleList(
            convolution(inputs, PYRAMID, kernel, dilation, bias=False)
            for kernel, dilation in ((1, 1), (3, 6), (3, 12), (3, 18))
        )
        self.merge = convolution(5 * PYRAMID, PYRAMID, kernel=1, bias=False)

    def forward(self, features: Tensor) -> Tensor:
        branches = [branch(features) for branch in self.branches]
        return self.merge(torch.cat([self.pooled(features).expand_as(branches[0]), *branches], 1))


class DoubleUNet(MaskNetwork):
    def __init__(self) -> None:
        super().__init__()
        self.standardize = Standardize()
        self.encoder = VggEncoder(19)
        self.pyramid = AtrousPyramid(512)
        self.decoder = Decoder(ExcitedBlock, PYRAMID, VGG_SKIPS, WIDTHS)
        self.mask = nn.Conv2d(WIDTHS[-1], 1, 1)
        self.second_encoder = PoolingEncoder(ExcitedBlock, WIDTHS[::-1])
        self.second_pyramid = AtrousPyramid(WIDTHS[0])
        both_skips = [first + second for first, second in zip(VGG_SKIPS, WIDTHS, strict=True)]
        self.second_decoder = Decoder(ExcitedBlock, PYRAMID, both_skips, WIDTHS)
        self.second_mask = nn.Conv2d(WIDTHS[-1], 1, 1)

    def load_pretrained(self) -> None:
        self.encoder.load_pretrained()

    def forward(self, images: Tensor) -> Masks:
        deepest, *skips = self.encoder(self.standardize(images))
        first = self.mask(self.decoder(self.pyramid(deepest), skips))
        deepest, second_skips = self.second_encoder(images * first.sigmoid())
        both_skips = [torch.cat(pair, 1) for pair in zip(skips, second_skips, strict=True)]
        second = self.second_mask(self.second_decoder(self.second_pyramid(deepest), both_skips))
        return Masks(torch.cat([first, second], 1))
