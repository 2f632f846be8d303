"""The second paper's ResU-Net: pre-activation residual units in place of plain ones."""

from torch import Tensor, nn

from tongue_demo.networks.parts import Decoder, MaskNetwork, Masks


class ResidualUnit(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int = 1, first: bool = False) -> None:
        super().__init__()
        self.residual = nn.Sequential(
            nn.Identity() if first else nn.Sequential(nn.BatchNorm2d(inputs), nn.ReLU(inplace=True)),
            nn.Conv2d(inputs, outputs, 3, stride, padding=1),
            nn.BatchNorm2d(outputs),
            nn.ReLU(inplace=True),
            nn.Conv2d(outputs, outputs, 3, padding=1),
        )
        self.shortcut = nn.Conv2d(inputs, outputs, 1, stride)

    def forward(self, features: Tensor) -> Tensor:
        return self.residual(features) + self.shortcut(features)


class ResUNet(MaskNetwork):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.ModuleList(
            [ResidualUnit(3, 64, first=True), *(ResidualUnit(width, 2 * width, stride=2) for width in (64, 128, 256))]
        )
        self.decoder = Decoder(ResidualUnit, 512, skips=(256, 128, 64), widths=(256, 128, 64))
        self.mask = nn.Conv2d(64, 1, 1)

    def forward(self, images: Tensor) -> Masks:
        scales = [images]
        for unit in self.encoder:
            scales.append(unit(scales[-1]))
        deepest, *skips = reversed(scales[1:])
        return Masks(self.mask(self.decoder(deepest, skips)))
