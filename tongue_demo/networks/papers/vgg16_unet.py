"""The first paper's segmenter: a UNet on VGG16, over five scales."""

from torch import Tensor, nn

from tongue_demo.networks.papers.vgg import VggEncoder
from tongue_demo.networks.parts import Decoder, MaskNetwork, Masks, Standardize


def plain_block(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, padding=1),
        nn.ReLU(inplace=True),
        nn.Conv2d(outputs, outputs, 3, padding=1),
        nn.ReLU(inplace=True),
    )


class Vgg16UNet(MaskNetwork):
    def __init__(self) -> None:
        super().__init__()
        self.standardize = Standardize()
        self.encoder = VggEncoder(16)
        self.decoder = Decoder(plain_block, 512, skips=(512, 256, 128, 64), widths=(512, 256, 128, 64))
        self.mask = nn.Conv2d(64, 1, 1)

    def load_pretrained(self) -> None:
        self.encoder.load_pretrained()

    def forward(self, images: Tensor) -> Masks:
        deepest, *skips = self.encoder(self.standardize(images))
        return Masks(self.mask(self.decoder(deepest, skips)))
