"""From an outlined tongue to calibrated probabilities."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors import safe_open

from tongue_demo.features import WHITENED
from tongue_demo.networks.runtime import Runner
from tongue_demo.pipeline.color_statistics import color_statistics
from tongue_demo.pipeline.outline import Upright
from tongue_demo.weights.manifest import LEAST_TO_LEARN, ClassifierInfo, FeatureInfo

if TYPE_CHECKING:
    from torch import nn


class Classifier:
    """The trunk runs as a network. The heads are linear, so they are applied here, to its pooled cells or to each."""

    def __init__(self, folder: Path, info: ClassifierInfo, run: Runner) -> None:
        self.folder, self.info, self.run = folder, info, run
        with safe_open(folder / info.file, "numpy") as file:
            self.weights, self.biases = (
                {name: file.get_tensor(f"heads.{name}.{part}").astype(np.float32) for name in info.heads}
                for part in ("weight", "bias")
            )

    def __call__(self, tongue: Upright) -> "Evidence":
        picture = tongue.picture * tongue.mask[..., None] if self.info.masked else tongue.picture
        return Evidence(self, tongue, picture, self.run(picture)[0])

    @cached_property
    def torch_network(self) -> "nn.Module":
        """For heatmaps that need gradients."""
        from tongue_demo.weights.torch_networks import load_network

        return load_network(self.folder, self.info).requires_grad_(False)


@dataclass(frozen=True)
class Evidence:
    """One forward pass, kept so that heatmaps and marks need no second one."""

    classifier: Classifier
    tongue: Upright
    picture: np.ndarray  # its input
    cells: np.ndarray  # the last block's features: rows, columns, channels

    @cached_property
    def pooled(self) -> np.ndarray:
        return self.cells.mean((0, 1))

    @cached_property
    def distance(self) -> float:
        """From the training photos, which lie at about 1."""
        return float(np.sqrt(np.mean(self.logits(WHITENED) ** 2))) if WHITENED in self.classifier.weights else 1.0

    @cached_property
    def colors(self) -> np.ndarray:
        return color_statistics(self.tongue.picture, self.tongue.mask)

    @property
    def doubt(self) -> float:
        return self.distance**self.classifier.info.doubt_power

    def logits(self, head: str) -> np.ndarray:
        # Not a matrix product: for so small a one, waking the BLAS threads costs more than it saves.
        logits = np.einsum("oc,c->o", self.classifier.weights[head], self.pooled) + self.classifier.biases[head]
        info = self.classifier.info
        if head in info.color_weights:
            logits = logits + np.dot(info.color_weights[head], np.nan_to_num(self.colors - info.typical_colors))
        return logits

    def cell_logits(self, head: str) -> np.ndarray:
        """Shaped (outputs, rows, columns), without the bias."""
        return np.einsum("oc,yxc->oyx", self.classifier.weights[head], self.cells)


def calibrated(logits: np.ndarray, info: FeatureInfo, doubt: float | np.ndarray = 1) -> np.ndarray:
    """Under doubt, a reading falls back towards how common each class is."""
    usual = np.log(np.add(info.training_photos, LEAST_TO_LEARN))
    return softmax(usual + (logits / info.temperature + info.offsets - usual) / doubt)


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits.astype(float) - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)
