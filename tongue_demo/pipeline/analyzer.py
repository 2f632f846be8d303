"""The pipeline: read, locate and segment, classify, check."""

import functools
import math
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from tongue_demo.features import FEATURES
from tongue_demo.networks.runtime import choose_device
from tongue_demo.photo.geometry import bounds, box_matrix
from tongue_demo.photo.reading import Photo, PhotoSource, fitted, read_photo
from tongue_demo.pipeline import quality
from tongue_demo.pipeline.classify import Classifier, Evidence, to_reading
from tongue_demo.pipeline.explain import Explainer
from tongue_demo.pipeline.faces import landmark_file
from tongue_demo.pipeline.grabcut import grabcut
from tongue_demo.pipeline.result import Analysis
from tongue_demo.pipeline.search import CLOSE_MARGIN, find_tongues
from tongue_demo.pipeline.segment import Segmenter, load_segmenter_network
from tongue_demo.weights.loading import Weights, WeightsSource, open_weights

CROP_MARGIN = 0.12  # of the tongue's size, on each side
CROP_SIDE = (320, 448)  # the crop's longer side, as far as the photo has the pixels


class Analyzer:
    """Loaded weights, ready for any number of photos from any number of threads."""

    @torch.inference_mode(False)  # a caller's mode would make parameters that LayerCAM cannot use
    def __init__(
        self,
        weights: WeightsSource | Weights = None,
        *,
        landmarks: str | os.PathLike[str] | None = None,
        device: str | None = None,
        bfloat16: bool = True,
        save_memory: bool = False,
    ) -> None:
        self.weights = weights if isinstance(weights, Weights) else open_weights(weights)
        self.landmarks = landmark_file(landmarks)
        self.device = choose_device(device)
        manifest = self.weights.manifest
        self.segmenter = Segmenter(load_segmenter_network(self.weights), manifest.segmenter.size, self.device)
        self.classifiers = [
            Classifier(self.weights, info, self.device, bfloat16, save_memory) for info in manifest.classifiers
        ]

    def analyze(self, image: PhotoSource | Photo, *, segmenter: str = "network") -> Analysis:
        """Read a path, bytes, a PIL image or an RGB array. Raises `UnreadablePhoto` or `NoTongueFound`."""
        if segmenter not in ("network", "grabcut"):
            raise ValueError(f"Unknown segmenter {segmenter!r}. Choose from: network, grabcut.")
        manifest = self.weights.manifest
        timings: dict[str, float] = {}
        with _timed(timings, "read"):
            photo = read_photo(image)
        with _timed(timings, "segment"):
            largest, *others = find_tongues(photo, self.segmenter, self.landmarks)
            outline = largest.outline
            if segmenter == "grabcut":
                outline = grabcut(photo, outline.window(CLOSE_MARGIN))
        with _timed(timings, "classify"):
            upright = functools.cache(lambda size: outline.upright(photo, size))
            evidence: dict[str, Evidence] = {}
            for classifier in self.classifiers:
                evidence |= dict.fromkeys(classifier.info.features, classifier(upright(classifier.info.size)))
        with _timed(timings, "check"):
            assessed = quality.assess(upright(quality.SIZE), outline, photo.size)
            faults = assessed.faults() + ["several_tongues"] * bool(others)
            spoiled = {feature for fault in faults for feature in quality.SPOILS[fault]}
            readings = {f: to_reading(evidence[f].logits(f), manifest.features[f], f in spoiled) for f in FEATURES}
        with _timed(timings, "crop"):
            box = bounds(outline.points, photo.size, CROP_MARGIN * outline.extent.max())
            extent = box[2] - box[0], box[3] - box[1]
            at_hand = int(max(extent) / photo.reduction)  # more would mean decoding again
            size = fitted(extent, min(max(at_hand, CROP_SIDE[0]), CROP_SIDE[1]))
            matrix = box_matrix(box, size)
            crop, mask = photo.cut(matrix, size), outline.mask(matrix, size)
        return Analysis(
            box=box,
            crop=crop,
            mask=mask,
            readings=readings,
            warning_codes=faults,
            quality=assessed,
            photo_size=photo.size,
            angle=round(math.degrees(math.remainder(outline.angle, math.tau)), 1),
            route=largest.route,
            landmarks=largest.landmarks,
            segmenter=manifest.segmenter.architecture if segmenter == "network" else segmenter,
            timings=timings,
            weights_version=manifest.version,
            _upright=upright(quality.SIZE),
            _explain=Explainer(evidence, matrix, size),
        )


@functools.cache
def _default_analyzer() -> Analyzer:
    return Analyzer()


def analyze(image: PhotoSource) -> Analysis:
    """`Analyzer().analyze(image)`, loading the weights only once."""
    return _default_analyzer().analyze(image)


@contextmanager
def _timed(timings: dict[str, float], step: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    timings[step] = round((time.perf_counter() - start) * 1000, 1)
