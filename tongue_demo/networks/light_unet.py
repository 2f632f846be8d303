"""The default segmenter: a MobileNetV3 UNet that also says which way the tongue points."""

import timm
from torch import Tensor, nn

from tongue_demo.networks.parts import Decoder, MaskNetwork, Masks, Standardize, convolution, load_part, resize


class MobileEncoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        full = timm.create_model("mobilenetv3_large_100")
        self.conv_stem, self.bn1 = full.get_submodule("conv_stem"), full.get_submodule("bn1")
        self.blocks = nn.ModuleList(list(full.get_submodule("blocks").children())[:6])

    def forward(self, images: Tensor) -> list[Tensor]:
        """Features at strides 32, 16, 8 and 4."""
        stages = [self.bn1(self.conv_stem(images))]
        for block in self.blocks:
            stages.append(block(stages[-1]))
        return [stages[6], stages[5], stages[3], stages[2]]


class LightUNet(MaskNetwork):
    def __init__(self) -> None:
        super().__init__()
        self.standardize = Standardize()
        self.encoder = MobileEncoder()
        self.bridge = convolution(160, 128, kernel=1)
        self.decoder = Decoder(convolution, 128, skips=(112, 40, 24), widths=(64, 40, 24))
        # A tongue's rim is smooth, so logits at a quarter of the size place it within a pixel.
        self.mask = nn.Sequential(convolution(24, 24), nn.Conv2d(24, 1, 1))
        self.directions = nn.Conv2d(128, 4, 1)
        self.presence = nn.Sequential(nn.AdaptiveMaxPool2d(1), nn.Conv2d(128, 1, 1), nn.Flatten(0))

    def load_pretrained(self) -> None:
        load_part(self.encoder, "timm/mobilenetv3_large_100.ra_in1k")

    def forward(self, images: Tensor) -> Masks:
        deepest, *skips = self.encoder(self.standardize(images))
        context = self.bridge(deepest)
        logits = self.mask(self.decoder(context, skips))
        return Masks(resize(logits, images), self.directions(context), self.presence(context))
