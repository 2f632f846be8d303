"""Train and score both papers' systems beside ours: `python -m benchmarks.papers DATA_FOLDER RUNS_FOLDER`.

Finished weights and scores in RUNS_FOLDER are reused, and an interrupted run resumes.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from benchmarks.arguments import data_parser
from tongue_demo import Analyzer
from tongue_demo.data.dataset import Dataset
from tongue_demo.data.folders import read_dataset
from tongue_demo.evaluation.evaluate import evaluate
from tongue_demo.networks.architectures import SEGMENTERS
from tongue_demo.training.plan import Plan
from tongue_demo.training.trainer import Trainer
from tongue_demo.weights.loading import MANIFEST, Weights, open_weights
from tongue_demo.weights.papers import PAPER
from tongue_demo.weights.score_tables import MASK_SCORES, Scores, percent, table

SOURCES = ("clinic", "wild", "biohit")
LABELLED = ("tonguexpert", "clinic", "wild", "coatings")
COMPARED = ["tongue_color", "fissures", "coating_thickness"]
PLANS = {name: Plan([name], steps=2000, batch=8, size=96) for name in ("vgg16-unet", "unet", "resunet", "double-unet")}
SEPARATE = Plan(["separate-resnet34"], features=COMPARED, steps=400, batch=32)


def trained(plan: Plan, data: Dataset, runs: Path) -> Weights:
    folder = runs / plan.systems[0]
    return open_weights(folder) if (folder / MANIFEST).exists() else Trainer(plan, data, open_weights(), folder).train()


def scored(weights: Weights, data: Dataset, runs: Path, sources: Sequence[str], segmenter: str = "network") -> Scores:
    path = runs / f"{weights.manifest.version}-{segmenter}-{sources[0]}.json"
    if not path.exists():
        report = evaluate(Analyzer(weights, threads=1), data, sources=sources, segmenter=segmenter, steadiness=False)
        path.write_text(json.dumps(report))
    return json.loads(path.read_text())


def segmenter_rows(name: str, weights: Weights, data: Dataset, runs: Path) -> list[list[Any]]:
    segmenter = "grabcut" if name == "grabcut" else "network"
    report = scored(weights, data, runs, SOURCES, segmenter)["sources"]
    parameters = sum(map(torch.numel, SEGMENTERS[name]().parameters())) if name in SEGMENTERS else 0
    about = [f"`{name}`", f"{parameters:,}"]
    return [
        [*(about if source == SOURCES[0] else [""] * 2), f"`{source}`", percent(report[source]["found"])]
        + [percent(report[source]["masks"][score]) for score in MASK_SCORES]
        for source in SOURCES
    ]


def classifier_row(name: str, weights: Weights, data: Dataset, runs: Path) -> list[str]:
    scores = scored(weights, data, runs, LABELLED)["features"]
    return [name, *(f"{percent(scores[each]['accuracy'])} / {percent(scores[each]['macro_f1'])}" for each in COMPARED)]


def main(folder: Path, runs: Path) -> None:
    data, default = read_dataset(folder), open_weights()
    runs.mkdir(parents=True, exist_ok=True)
    systems = {
        "light-unet": default,
        **{name: trained(plan, data, runs) for name, plan in PLANS.items()},
        "grabcut": default,
    }
    rows = [row for name, weights in systems.items() for row in segmenter_rows(name, weights, data, runs)]
    print(table(["segmenter", "parameters", "source", "found", *MASK_SCORES.values()], rows), end="\n\n")

    classifiers = {"separate, masked": trained(SEPARATE, data, runs), "shared, bundled": default}
    rows = [classifier_row(name, weights, data, runs) for name, weights in classifiers.items()]
    rows.append(["the paper's, on its photos", *("{} / {}".format(*PAPER[feature]) for feature in COMPARED)])
    print(table(["accuracy / macro-F1, mostly model-labelled", *(f"`{feature}`" for feature in COMPARED)], rows))


if __name__ == "__main__":
    parser = data_parser(__doc__)
    parser.add_argument("runs", type=Path, help="where the weights and scores go")
    main(*vars(parser.parse_args()).values())
