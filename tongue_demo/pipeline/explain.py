"""Heatmaps: where on the tongue the evidence for a class lies."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tongue_demo.photo.geometry import Matrix, pitch, sample, scale
from tongue_demo.photo.reading import fitted
from tongue_demo.pipeline.classify import Evidence


def grad_cam(evidence: Evidence, feature: str, index: int) -> np.ndarray:
    """After global pooling, a linear head's gradient is its weights, so no backward pass is needed."""
    cells = evidence.cell_logits(feature)[index].clip(0)
    return (cells - cells.min()) / (np.ptp(cells) + 1e-7)


def layer_cam(evidence: Evidence, feature: str, index: int) -> np.ndarray:
    from tongue_demo.networks.gradient_maps import layer_cam  # imports torch

    return layer_cam(evidence.classifier.torch_network, evidence.picture, feature, index)


METHODS = {"gradcam": grad_cam, "layercam": layer_cam}


@dataclass(frozen=True)
class Explainer:
    evidence: Mapping[str, Evidence]  # by feature
    matrix: Matrix  # from the crop to the photo
    mask: np.ndarray  # in the crop

    @cached_property
    def _on_tongue(self) -> np.ndarray:
        """Fades within a few pixels of the rim, where tooth marks lie."""
        return cv2.max(2 * cv2.blur(self.mask.astype(np.float32), (7, 7)) - 1, 0.0) * self.mask

    def __call__(self, feature: str, index: int, method: str) -> np.ndarray:
        explain = METHODS.get(method.lower().replace("-", "").replace("_", ""))
        if not explain:
            raise ValueError(f"Unknown method {method!r}. Choose from: {', '.join(METHODS)}.")
        evidence = self.evidence[feature]
        square = explain(evidence, feature, index)
        to_square = scale(len(square) / len(evidence.picture)) @ np.linalg.inv(evidence.tongue.matrix) @ self.matrix
        # Warping costs several times more than enlarging, so a coarse map is warped at six steps to the cell.
        size, step = self.mask.shape[::-1], max(1, 1 / (6 * pitch(to_square)))
        coarse = fitted(size, round(max(size) / step))
        heat = cv2.resize(sample(square, to_square @ scale(*np.divide(size, coarse)), coarse, outside=None), size)
        heat *= self._on_tongue
        heat *= 1 / (heat.max() + 1e-6)
        return heat
