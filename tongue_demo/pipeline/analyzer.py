"""The pipeline: read, find and outline, classify, check."""

import functools
import math
import os
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from tongue_demo.errors import NoTongueFound
from tongue_demo.features import FEATURES
from tongue_demo.parallel import cores
from tongue_demo.photo.geometry import Window, bounds, box_matrix
from tongue_demo.photo.masks import MaskSource, tongue_in
from tongue_demo.photo.reading import Photo, PhotoSource, fitted, read_photo
from tongue_demo.pipeline import quality
from tongue_demo.pipeline.explain import Explainer
from tongue_demo.pipeline.faces import landmark_file
from tongue_demo.pipeline.grabcut import grabcut
from tongue_demo.pipeline.marks import Marking
from tongue_demo.pipeline.networks import open_networks
from tongue_demo.pipeline.outline import Upright
from tongue_demo.pipeline.readings import read_feature
from tongue_demo.pipeline.result import Analysis
from tongue_demo.pipeline.search import CLOSE_MARGIN, Sighting, find_by_landmarks, find_tongues, given_outline
from tongue_demo.pipeline.view import REFUSALS, why_unread
from tongue_demo.weights.loading import Weights, WeightsSource, open_weights

CROP_MARGIN = 0.12  # of the tongue's size, on each side
CROP_SIDE = (320, 448)  # the crop's longer side, as far as the photo has the pixels
SEGMENTERS = ("network", "grabcut")
ROUTES = {"auto": find_tongues, "landmarks": find_by_landmarks}
ROUGH_BELOW = 0.85  # IoU of GrabCut's outline with the network's


class Analyzer:
    """Loaded weights, ready for any number of photos from any number of threads."""

    def __init__(
        self,
        weights: WeightsSource | Weights = None,
        *,
        landmarks: str | os.PathLike[str] | None = None,
        device: str | None = None,
        threads: int | None = None,
    ) -> None:
        """`threads` work on each photo. One is fastest when several photos are read at once."""
        self.weights = weights if isinstance(weights, Weights) else open_weights(weights)
        self.landmarks = landmark_file(landmarks)
        self.networks = open_networks(self.weights, device, threads or cores())

    def analyze(
        self,
        image: PhotoSource | Photo,
        *,
        mask: MaskSource | None = None,
        segmenter: str = "network",
        route: str = "auto",
    ) -> Analysis:
        """Read a path, bytes, a PIL image or an RGB array. Raises `UnreadablePhoto` or `NoTongueFound`."""
        _check_choice("segmenter", segmenter, SEGMENTERS)
        _check_choice("route", route, ROUTES)
        if mask is not None and (segmenter, route) != ("network", "auto"):
            raise ValueError("A mask takes the place of the segmenter and the route: give one or the other.")
        manifest = self.weights.manifest
        timings: dict[str, float] = {}
        with _timed(timings, "read"):
            photo = read_photo(image)
        with _timed(timings, "segment"):
            sighting, *others = self._find(photo, mask, route)
            found = sighting.outline
            outline = grabcut(photo, found.window(CLOSE_MARGIN)) if segmenter == "grabcut" else found
        with _timed(timings, "classify"):
            evidence = self.networks.classify(functools.partial(outline.upright, photo))
        with _timed(timings, "check"):
            # The photo is judged by the network's outline, so that it is not blamed for GrabCut's.
            checks = evidence if outline is found else self.networks.classify(functools.partial(found.upright, photo))
            assessed = quality.assess(photo, found, checks["view"])
            if assessed.view in REFUSALS and mask is None:
                raise NoTongueFound(REFUSALS[assessed.view])
            rough = outline is not found and found.overlap(outline) < ROUGH_BELOW
            faults = assessed.faults() + ["rough_outline"] * rough + ["several_tongues"] * bool(others)
            readings = {
                name: read_feature(
                    name, evidence, manifest.features[name], [f for f in faults if name in quality.SPOILS[f]]
                )
                for name in FEATURES
            }
        with _timed(timings, "crop"):
            box = bounds(outline.points, photo.size, CROP_MARGIN * outline.extent.max())
            extent = box[2] - box[0], box[3] - box[1]
            at_hand = int(max(extent) / photo.reduction)  # more would mean decoding again
            size = fitted(extent, min(max(at_hand, CROP_SIDE[0]), CROP_SIDE[1]))
            matrix = box_matrix(box, size)
            crop, crop_mask = photo.cut(matrix, size), outline.mask(matrix, size)
        return Analysis(
            box=box,
            crop=crop,
            mask=crop_mask,
            readings=readings,
            warning_codes=faults,
            quality=assessed,
            photo_size=photo.size,
            angle=round(math.degrees(math.remainder(outline.angle, math.tau)), 1),
            route=sighting.route,
            landmarks=sighting.landmarks,
            segmenter="given"
            if mask is not None
            else manifest.segmenter.architecture
            if outline is found
            else segmenter,
            timings=timings,
            weights_version=manifest.version,
            outline=outline,
            _marking=Marking(self.networks.marker, crop, crop_mask, matrix, outline, evidence, readings),
            _explain=Explainer(evidence, matrix, crop_mask),
        )

    def _find(self, photo: Photo, mask: MaskSource | None, route: str) -> list[Sighting]:
        if mask is not None:
            return [given_outline(photo, self.networks.segmenter, tongue_in(mask, photo.size))]
        if sightings := ROUTES[route](photo, self.networks.segmenter, self.landmarks):
            return sightings
        checker = self.networks.classifiers["view"]
        size, matrix = (checker.info.size, checker.info.size), Window.whole(photo.size).matrix(checker.info.size)
        raise NoTongueFound(why_unread(checker(Upright(photo.cut(matrix, size), photo.covers(matrix, size), matrix))))


@functools.cache
def _default_analyzer() -> Analyzer:
    return Analyzer()


def analyze(
    image: PhotoSource, *, mask: MaskSource | None = None, segmenter: str = "network", route: str = "auto"
) -> Analysis:
    """`Analyzer().analyze`, loading the weights only once."""
    return _default_analyzer().analyze(image, mask=mask, segmenter=segmenter, route=route)


def _check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise ValueError(f"Unknown {name} {value!r}. Choose from: {', '.join(choices)}.")


@contextmanager
def _timed(timings: dict[str, float], step: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    timings[step] = round((time.perf_counter() - start) * 1000, 1)
