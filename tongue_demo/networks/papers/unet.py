"""The second paper's plain U-Net."""

from torch import Tensor, nn

from tongue_demo.networks.parts import Decoder, MaskNetwork, Masks, PoolingEncoder, double_convolution

WIDTHS = (16, 32, 48, 64)


class UNet(MaskNetwork):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = PoolingEncoder(double_convolution, WIDTHS)
        self.bridge = double_convolution(64, 64)
        self.decoder = Decoder(double_convolution, 64, skips=WIDTHS[::-1], widths=WIDTHS[::-1])
        self.mask = nn.Conv2d(16, 1, 1)

    def forward(self, images: Tensor) -> Masks:
        deepest, skips = self.encoder(images)
        return Masks(self.mask(self.decoder(self.bridge(deepest), skips)))
