"""A DINOv2 transformer, too slow to serve, whose answers the ResNet learns from."""

from collections.abc import Iterable
from typing import Any, cast

import timm
import torch
from timm.models import VisionTransformer
from torch import Tensor, nn

from tongue_demo.features import FEATURES
from tongue_demo.networks.parts import Standardize, load_part

DINO = {"dinov2-small": "vit_small_patch14_dinov2.lvd142m", "dinov2-base": "vit_base_patch14_dinov2.lvd142m"}
SIZE = 308
LAYER_DECAY = 0.85


class Teacher(nn.Module):
    def __init__(self, name: str, features: Iterable[str]) -> None:
        super().__init__()
        self.standardize = Standardize()
        self.trunk = cast(VisionTransformer, timm.create_model(DINO[name], drop_path_rate=0.1))
        load_part(self.trunk, f"timm/{DINO[name]}")
        self.trunk.set_input_size((SIZE, SIZE))
        for embedding in self.trunk.parameters(recurse=False):
            embedding.requires_grad_(False)
        width = 2 * self.trunk.embed_dim
        self.heads = nn.ModuleDict({feature: nn.Linear(width, len(FEATURES[feature])) for feature in features})
        for parameter in self.heads.parameters():
            nn.init.zeros_(parameter)

    def parameter_groups(self, rate: float) -> list[dict[str, Any]]:
        """Earlier layers learn more slowly; the embeddings of position and class stay as they are."""
        layers = [self.trunk.patch_embed, *self.trunk.blocks, self.trunk.norm][::-1]
        groups = [{"params": layer.parameters(), "lr": rate * LAYER_DECAY**index} for index, layer in enumerate(layers)]
        return [*groups, {"params": self.heads.parameters(), "lr": 5 * rate}]

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        tokens = self.trunk.forward_features(self.standardize(images))
        pooled = torch.cat([tokens[:, 0], tokens[:, 1:].mean(1)], 1)
        return {feature: head(pooled) for feature, head in self.heads.items()}
