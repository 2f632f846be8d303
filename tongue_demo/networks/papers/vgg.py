"""The VGG encoders of the papers' segmenters."""

from torch import Tensor, nn
from torchvision.models.vgg import cfgs, make_layers

from tongue_demo.networks.parts import load_part


class VggEncoder(nn.Module):
    def __init__(self, layers: int) -> None:
        super().__init__()
        self.features = make_layers(cfgs[{16: "D", 19: "E"}[layers]][:-1])

    def load_pretrained(self) -> None:
        """Start from ImageNet VGG16. The three layers that only VGG19 has start as the identity."""
        vgg16 = VggEncoder(16)
        load_part(vgg16, "timm/vgg16.tv_in1k")
        for ours, theirs in zip(self.stages(), vgg16.stages(), strict=True):
            for layer, source in zip(ours, theirs, strict=False):
                layer.load_state_dict(source.state_dict())
            for layer in ours[len(theirs) :]:
                nn.init.dirac_(layer.weight)

    def stages(self) -> list[list[nn.Conv2d]]:
        stages: list[list[nn.Conv2d]] = [[]]
        for layer in self.features:
            if isinstance(layer, nn.MaxPool2d):
                stages.append([])
            elif isinstance(layer, nn.Conv2d):
                stages[-1].append(layer)
        return stages

    def forward(self, features: Tensor) -> list[Tensor]:
        """Features at strides 16, 8, 4, 2 and 1."""
        scales = []
        for layer in self.features:
            if isinstance(layer, nn.MaxPool2d):
                scales.append(features)
            features = layer(features)
        return [features, *reversed(scales)]
