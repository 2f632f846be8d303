"""From an outlined tongue to calibrated probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from tongue_demo.errors import WeightsError
from tongue_demo.networks.resnet import FeatureResNet
from tongue_demo.networks.runtime import as_batch, has_bfloat16, inference_copy, prepare_for_inference
from tongue_demo.photo.geometry import Matrix
from tongue_demo.pipeline.outline import Upright
from tongue_demo.pipeline.result import Reading
from tongue_demo.weights.loading import Weights
from tongue_demo.weights.manifest import ClassifierInfo, FeatureInfo


@dataclass(frozen=True)
class Evidence:
    """One forward pass, kept so that heatmaps need no second one."""

    network: FeatureResNet
    images: Tensor  # its input
    matrix: Matrix  # from that input to the photo
    cells: Tensor  # the last block's features: rows, columns, channels

    def logits(self, feature: str) -> np.ndarray:
        return self.network.heads[feature](self.cells.mean((0, 1))).cpu().numpy()


def load_classifier_network(weights: Weights, info: ClassifierInfo) -> FeatureResNet:
    if info.architecture != "resnet34":
        raise WeightsError(f"{weights.folder} needs the classifier '{info.architecture}', which this release lacks.")
    network = FeatureResNet(info.features)
    weights.fill(network, info)
    return network


class Classifier:
    def __init__(
        self, weights: Weights, info: ClassifierInfo, device: torch.device, bfloat16: bool, save_memory: bool
    ) -> None:
        self.network, self.info, self.device = load_classifier_network(weights, info), info, device
        prepare_for_inference(self.network, device)
        # The plain network stays for the heads, and for heatmaps that need gradients.
        if bfloat16 and has_bfloat16(device):  # even to save memory, or the page's readings would differ slightly
            self._inference_network = inference_copy(self.network, device, torch.bfloat16)
        else:
            self._inference_network = self.network if save_memory else inference_copy(self.network, device)

    def __call__(self, tongue: Upright) -> Evidence:
        picture = tongue.picture * tongue.mask[..., None] if self.info.masked else tongue.picture
        images = as_batch(picture[None], self.device)
        cells = self._inference_network.cells(images).float()
        return Evidence(self.network, images, tongue.matrix, cells[0])


def calibrated(logits: np.ndarray, temperature: float, offsets: Sequence[float] | np.ndarray) -> np.ndarray:
    scaled = logits.astype(float) / temperature + offsets
    odds = np.exp(scaled - scaled.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


def to_reading(logits: np.ndarray, info: FeatureInfo, spoiled: bool) -> Reading:
    probabilities = calibrated(logits, info.temperature, info.offsets)
    label = info.classes[probabilities.argmax()]
    return Reading(
        label=label,
        probabilities=dict(zip(info.classes, probabilities.tolist(), strict=True)),
        uncertain=spoiled or label in info.unlearned or float(probabilities.max()) < info.uncertain_below,
        label_source=info.label_source,
        test_score=info.test_score.model_dump() if info.test_score else None,
        unlearned=info.unlearned,
    )
