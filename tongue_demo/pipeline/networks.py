"""The networks behind an analyzer."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from tongue_demo.features import CHECK_HEADS
from tongue_demo.networks.runtime import Runner
from tongue_demo.pipeline.classify import Classifier, Evidence
from tongue_demo.pipeline.outline import Upright
from tongue_demo.pipeline.segment import Segmenter
from tongue_demo.weights.loading import BUNDLED, Weights, open_weights
from tongue_demo.weights.runners import Stored, open_runners


@dataclass(frozen=True)
class Networks:
    segmenter: Segmenter
    classifiers: dict[str, Classifier]  # by head
    marker: Runner

    def classify(self, upright: Callable[[int], Upright]) -> dict[str, Evidence]:
        """By head, with one pass of each classifier. `upright` gives the tongue at a size."""
        upright = functools.cache(upright)
        evidence = {each: each(upright(each.info.size)) for each in set(self.classifiers.values())}
        return {head: evidence[classifier] for head, classifier in self.classifiers.items()}


def open_networks(weights: Weights, device: str | None, threads: int) -> Networks:
    """Weights that cannot check a photo or mark its signs, as in format 1, leave that to the bundled ones."""
    manifest = weights.manifest
    lender = weights if manifest.is_complete else open_weights(BUNDLED)
    heads = {name: (weights.folder, info) for info in manifest.classifiers for name in info.heads}
    for info in reversed(lender.manifest.classifiers):
        heads = {name: (lender.folder, info) for name in info.heads if name in CHECK_HEADS} | heads
    used = {(folder, info.file): (folder, info) for folder, info in heads.values()}
    marker = (weights.folder, manifest.marker) if manifest.marker else (lender.folder, lender.manifest.marker)
    stored = [(weights.folder, manifest.segmenter), cast(Stored, marker), *used.values()]
    segment, mark, *runners = open_runners(stored, device, threads)
    classifiers = {key: Classifier(*used[key], run) for key, run in zip(used, runners, strict=True)}
    by_head = {name: classifiers[folder, info.file] for name, (folder, info) in heads.items()}
    return Networks(Segmenter(segment, manifest.segmenter.size), by_head, mark)
