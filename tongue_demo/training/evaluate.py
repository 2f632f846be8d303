"""`tongue-demo evaluate`: score weights through the whole pipeline, and write the figures down."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from tongue_demo.analyzer import Analyzer
from tongue_demo.errors import DataError
from tongue_demo.figures import Figures, render_evaluation
from tongue_demo.manifest import Score
from tongue_demo.parallel import each_in_order
from tongue_demo.training.dataset import Dataset
from tongue_demo.training.scoring import score
from tongue_demo.training.store import save_manifest
from tongue_demo.training.trials import run_trial
from tongue_demo.weights import Weights

FILES = JSON, MARKDOWN, PLOT = "evaluation.json", "evaluation.md", "reliability.png"


def evaluate(
    analyzer: Analyzer,
    data: Dataset,
    split: str = "test",
    *,
    sources: Sequence[str] | None = None,
    per_source: int | None = None,
    segmenter: str = "network",
    steadiness: bool = True,
) -> Figures:
    """`per_source` scores a fixed sample of at most that many photos from each source."""
    shuffled = sorted(data.split(split), key=lambda sample: hashlib.sha256(sample.id.encode()).digest())
    samples = [
        sample
        for source in sources or sorted({sample.source for sample in shuffled})
        for sample in [each for each in shuffled if each.source == source][:per_source]
    ]
    if not samples:
        raise DataError(f"There are no photos to score in the {split} split.")
    trials = list(each_in_order(lambda sample: run_trial(analyzer, sample, segmenter, steadiness), samples, "scoring"))
    manifest = analyzer.weights.manifest
    return {
        "weights_version": manifest.version,
        "segmenter": manifest.segmenter.architecture if segmenter == "network" else segmenter,
        "data": data.name,
        "split": split,
        "label_sources": data.label_sources,
        **score(trials),
    }


def write_figures(figures: Figures, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / JSON).write_text(json.dumps(figures, indent=1, ensure_ascii=False) + "\n", "utf-8")
    (folder / MARKDOWN).write_text(render_evaluation(figures), "utf-8")
    if figures.get("reliability"):
        _plot_reliability(figures["reliability"], folder / PLOT)


def record(weights: Weights, figures: Figures) -> None:
    """Store test figures in the weights' own file, from which readings, the page and the card take them."""
    for feature, scores in figures.get("features", {}).items():
        weights.manifest.features[feature].test_score = Score(**scores, data=figures["data"])
    weights.manifest.evaluation = figures
    save_manifest(weights.manifest, weights.folder)


def _plot_reliability(bins: list[dict[str, float]], path: Path) -> None:
    figure = Figure((4.5, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.plot((0, 1), (0, 1), ":", color="grey")
    axes.plot([each["confidence"] for each in bins], [each["accuracy"] for each in bins], "o-")
    for each in bins:
        axes.annotate(
            str(each["readings"]), (each["confidence"], each["accuracy"]), (4, -11), textcoords="offset points", size=8
        )
    axes.set(xlabel="confidence", ylabel="agreement with the reference", title="Reliability, with readings per bin")
    figure.savefig(path, dpi=120)
