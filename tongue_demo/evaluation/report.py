"""An evaluation as files: JSON, Markdown and a plot."""

import json
from pathlib import Path

from matplotlib.figure import Figure

from tongue_demo.weights.score_tables import Scores, label_source, summary, table

FILES = JSON, MARKDOWN, PLOT = "evaluation.json", "evaluation.md", "reliability.png"


def write_report(report: Scores, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / JSON).write_text(json.dumps(report, indent=1, ensure_ascii=False) + "\n", "utf-8")
    (folder / MARKDOWN).write_text(render_evaluation(report), "utf-8")
    if report.get("reliability"):
        _plot_reliability(report["reliability"], folder / PLOT)


def render_evaluation(report: Scores) -> str:
    title = f"# Weights {report['weights_version']} with {report['segmenter']}"
    parts = [title, summary(report, "##")]
    if "features" in report:
        parts += ["## Confusion matrices", "A row per reference class, a column per reading."]
        for feature, scores in report["features"].items():
            rows = [
                [name, count, *row]
                for (name, count), row in zip(scores["counts"].items(), scores["confusion"], strict=True)
            ]
            parts += [
                f"**{feature}** ({label_source(report, feature)})",
                table(["", "photos", *scores["counts"], "refused"], rows),
            ]
        parts += ["## Reliability", "![Agreement against confidence](reliability.png)"]
    return "\n\n".join(parts) + "\n"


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
