"""One pass of the segmenter over one window of a photo."""

import math

import cv2
import numpy as np
import torch

from tongue_demo.errors import WeightsError
from tongue_demo.networks.parts import MaskNetwork
from tongue_demo.networks.runtime import as_batch, inference_copy, prepare_for_inference
from tongue_demo.networks.segmenters import SEGMENTERS
from tongue_demo.photo.geometry import Window, scale, shift
from tongue_demo.photo.reading import Photo
from tongue_demo.pipeline.outline import Outline, regions
from tongue_demo.weights.loading import Weights

FAINTEST = -4.5  # logit that still earns a closer look


def load_segmenter_network(weights: Weights) -> MaskNetwork:
    info = weights.manifest.segmenter
    if info.architecture not in SEGMENTERS:
        raise WeightsError(f"{weights.folder} needs the segmenter '{info.architecture}', which this release lacks.")
    network = SEGMENTERS[info.architecture]()
    weights.fill(network, info)
    return network


class Segmenter:
    def __init__(self, network: MaskNetwork, size: int, device: torch.device) -> None:
        """Takes `network` over: it can no longer be trained or saved."""
        prepare_for_inference(network, device)
        self.network, self.size, self.device = inference_copy(network, device), size, device

    def outlines(
        self, photo: Photo, window: Window, size: int, faint: bool = False, mirrored: bool = False
    ) -> list[Outline]:
        """Whatever looks like a tongue in `window`, largest first. With `faint`, failing that, what comes nearest."""
        sign = -1 if mirrored else 1
        matrix = window.matrix(size) @ shift(size * mirrored, 0) @ scale(sign, 1)
        with torch.inference_mode():
            output = self.network(as_batch(photo.cut(matrix, (size, size))[None], self.device))
        logits = output.logits[0, -1].cpu().numpy()
        presence = 1.0 if output.presence is None else float(output.presence.sigmoid())
        peak = float(logits.max())
        least_logit = peak - 2 if faint and FAINTEST < peak < 2 else 0.0
        found = []
        for region in regions((logits > least_logit) & photo.covers(matrix, (size, size))):
            # Keeping the logits' values near the rim places it between pixels.
            height = np.abs(logits - least_logit).clip(1e-3, 6)
            field = np.where(region, height, -height)
            confidence = presence * float(np.mean(1 / (1 + np.exp(-logits[region].clip(-20, 20)))))
            tongue, mouth = (window.angle + sign * angle for angle in _angles(output.directions, region))
            found.append(Outline(field, matrix, tongue, mouth, confidence))
        return found


def _angles(directions: torch.Tensor | None, region: np.ndarray) -> tuple[float, float]:
    if directions is None:  # the papers' networks take every tongue to be upright
        return 0.0, 0.0
    cells = directions[0].cpu().numpy()
    cover = cv2.resize(region.astype(np.float32), cells.shape[:0:-1], interpolation=cv2.INTER_AREA)
    tongue_x, tongue_y, mouth_x, mouth_y = (cells * cover).sum((1, 2))
    return math.atan2(tongue_x, tongue_y), math.atan2(mouth_x, mouth_y)
