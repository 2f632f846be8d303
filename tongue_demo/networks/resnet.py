"""The classifier: a ResNet-34 trunk with one pooled linear head per feature, grade and check."""

from collections import OrderedDict
from collections.abc import Iterable

from torch import Tensor, nn
from torchvision.models import resnet34

from tongue_demo.features import HEADS
from tongue_demo.networks.parts import Network, Standardize, load_part


class FeatureResNet(Network):
    def __init__(self, heads: Iterable[str]) -> None:
        super().__init__()
        self.standardize = Standardize()
        self.trunk = nn.Sequential(OrderedDict(list(resnet34().named_children())[:-2]))
        self.heads = nn.ModuleDict({name: nn.Linear(512, HEADS[name]) for name in heads})
        for parameter in self.heads.parameters():
            # Softmax never trains away what the classes' weights share, and it would show in every heatmap.
            nn.init.zeros_(parameter)

    def load_pretrained(self) -> None:
        load_part(self.trunk, "timm/resnet34.tv_in1k")

    def cells(self, images: Tensor) -> Tensor:
        """The last block's features, shaped (batch, rows, columns, channels)."""
        return self.trunk(self.standardize(images)).permute(0, 2, 3, 1)

    def outputs(self, images: Tensor) -> list[Tensor]:
        return [self.cells(images)]

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        pooled = self.cells(images).mean((1, 2))
        return {name: head(pooled) for name, head in self.heads.items()}
