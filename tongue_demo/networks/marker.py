"""The marker: a small UNet that outlines each sign, guided by the outline and by the classifier's evidence."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tongue_demo.features import MARKS
from tongue_demo.networks.parts import Decoder, Network, convolution


def _halving(inputs: int, outputs: int, *dilations: int) -> nn.Sequential:
    first = nn.Sequential(nn.Conv2d(inputs, outputs, 4, 2, 1), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))
    return nn.Sequential(first, *(convolution(outputs, outputs, dilation=each) for each in dilations))


class MarkerUNet(Network):
    """Takes RGB, the depth within the outline, and a map of evidence per mark, all in 0..1."""

    def __init__(self) -> None:
        super().__init__()
        self.fine, self.medium = _halving(7, 16, 1), _halving(16 + len(MARKS), 32, 1)
        self.coarse = _halving(32, 48, 2, 4)
        self.decoder = Decoder(convolution, 48, skips=(32, 16), widths=(32, 16))
        self.logits = nn.Conv2d(16, 4 * len(MARKS), 3, padding=1)
        nn.init.constant_(self.logits.get_parameter("bias"), -3)

    def forward(self, inputs: Tensor) -> Tensor:
        rgb, depth, evidence = inputs[:, :3], inputs[:, 3:4], inputs[:, 4:]
        # Cracks and dots are a few levels deep, so they get channels of their own, free of the light's colour.
        logs = (rgb + 0.06).log()
        around = functional.interpolate(functional.avg_pool2d(logs, 8), scale_factor=8.0, mode="bilinear")
        fine = self.fine(torch.cat([4 * rgb - 2.4, (8 * (logs - around)).tanh(), 2 * depth - 1], 1))
        medium = self.medium(torch.cat([fine, (4 * functional.avg_pool2d(evidence, 2) - 2).to(fine.dtype)], 1))
        return functional.pixel_shuffle(self.logits(self.decoder(self.coarse(medium), [medium, fine])), 2)

    def outputs(self, images: Tensor) -> list[Tensor]:
        return [self(images)]
