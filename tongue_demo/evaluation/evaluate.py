"""`tongue-demo evaluate`: score weights through the whole pipeline."""

import hashlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from tongue_demo.data.dataset import Dataset
from tongue_demo.data.photo_files import natural_order
from tongue_demo.errors import DataError
from tongue_demo.evaluation.predictions import Prediction, predict
from tongue_demo.evaluation.scoring import score
from tongue_demo.parallel import each_in_order
from tongue_demo.pipeline.analyzer import Analyzer
from tongue_demo.weights.loading import Weights
from tongue_demo.weights.manifest import Score
from tongue_demo.weights.saving import save_manifest
from tongue_demo.weights.score_tables import Scores

PRIVATE = ("disagreements", "raters", "between_raters")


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
    analyze = partial(analyzer.analyze, segmenter=segmenter)
    predictions = list(each_in_order(lambda sample: predict(analyze, sample, steadiness), samples, "scoring"))
    unseen = {each.source for each in samples} - {each.source for each in data.split("train") if each.labels} - {"own"}
    manifest = analyzer.weights.manifest
    return {
        "weights_version": manifest.version,
        "segmenter": manifest.segmenter.architecture if segmenter == "network" else segmenter,
        "data": data.name,
        "split": split,
        "label_sources": data.label_sources,
        **score(predictions, unseen),
        "disagreements": _disagreements(predictions),
    }


def record(weights: Weights, report: Scores) -> None:
    """Store test figures in the weights' own file, from which readings, the page and the card take them."""
    for feature, scores in report.get("features", {}).items():
        weights.manifest.features[feature].test_score = Score(**scores, data=report["data"])
    # The folder may be published, so it names neither photos nor raters.
    weights.manifest.evaluation = {key: each for key, each in report.items() if key not in PRIVATE}
    save_manifest(weights.manifest, weights.folder)


def _disagreements(predictions: Sequence[Prediction]) -> list[Scores]:
    """Each label, the sheet's or a rater's, that the reading differs from."""
    found = []
    for each in sorted(predictions, key=lambda each: natural_order(Path(each.sample.id))):
        rated = {feature for labels in each.sample.raters.values() for feature in labels}
        unrated = {feature: label for feature, label in each.sample.labels.items() if feature not in rated}
        for rater, labels in ({"": unrated} | each.sample.raters).items():
            for feature, label in labels.items():
                reading = each.readings.get(feature)
                if not reading or reading.label != label:
                    found.append(
                        {"photo": each.sample.id, "feature": feature, "rater": rater, "label": label}
                        | {"reading": reading.label if reading else "refused"}
                        | {
                            "confidence": reading and round(reading.confidence, 3),
                            "uncertain": reading and reading.uncertain,
                        }
                    )
    return found
