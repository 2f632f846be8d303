"""`tongue-demo evaluate`: score weights through the whole pipeline."""

import hashlib
from collections.abc import Sequence

from tongue_demo.data.dataset import Dataset
from tongue_demo.errors import DataError
from tongue_demo.evaluation.predictions import predict
from tongue_demo.evaluation.scoring import score
from tongue_demo.parallel import each_in_order
from tongue_demo.pipeline.analyzer import Analyzer
from tongue_demo.weights.loading import Weights
from tongue_demo.weights.manifest import Score
from tongue_demo.weights.saving import save_manifest
from tongue_demo.weights.score_tables import Scores


def evaluate(
    analyzer: Analyzer,
    data: Dataset,
    split: str = "test",
    *,
    sources: Sequence[str] | None = None,
    per_source: int | None = None,
    segmenter: str = "network",
    steadiness: bool = True,
) -> Scores:
    """`per_source` scores a fixed sample of at most that many photos from each source."""
    shuffled = sorted(data.split(split), key=lambda sample: hashlib.sha256(sample.id.encode()).digest())
    samples = [
        sample
        for source in sources or sorted({sample.source for sample in shuffled})
        for sample in [each for each in shuffled if each.source == source][:per_source]
    ]
    if not samples:
        raise DataError(f"There are no photos to score in the {split} split.")
    predictions = list(
        each_in_order(lambda sample: predict(analyzer, sample, segmenter, steadiness), samples, "scoring")
    )
    manifest = analyzer.weights.manifest
    return {
        "weights_version": manifest.version,
        "segmenter": manifest.segmenter.architecture if segmenter == "network" else segmenter,
        "data": data.name,
        "split": split,
        "label_sources": data.label_sources,
        **score(predictions),
    }


def record(weights: Weights, report: Scores) -> None:
    """Store test figures in the weights' own file, from which readings, the page and the card take them."""
    for feature, scores in report.get("features", {}).items():
        weights.manifest.features[feature].test_score = Score(**scores, data=report["data"])
    weights.manifest.evaluation = report
    save_manifest(weights.manifest, weights.folder)
