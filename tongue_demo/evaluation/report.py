"""An evaluation as files: JSON, Markdown, the disagreements and plots."""

import codecs
import json
from pathlib import Path

from tongue_demo.data.output_folder import csv_line
from tongue_demo.evaluation.plots import confusion_plots, reliability_plot
from tongue_demo.render.table_row import as_text
from tongue_demo.weights.score_tables import Scores, label_source, summary, table

FILES = JSON, MARKDOWN, DISAGREEMENTS = "evaluation.json", "evaluation.md", "disagreements.csv"
PLOTS = RELIABILITY, *CONFUSIONS = "reliability.png", "confusion.png", "confusion.pdf"


def write_report(report: Scores, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / JSON).write_text(json.dumps(report, indent=1, ensure_ascii=False) + "\n", "utf-8")
    (folder / MARKDOWN).write_text(render_evaluation(report), "utf-8")
    columns = ("photo", "feature", "rater", "label", "reading", "confidence", "uncertain")
    rows = (
        [as_text(str(each[name])) if name in ("photo", "rater") else each[name] for name in columns]
        for each in report["disagreements"]
    )
    (folder / DISAGREEMENTS).write_bytes(codecs.BOM_UTF8 + b"".join(map(csv_line, [columns, *rows])))
    for name in PLOTS:
        (folder / name).unlink(missing_ok=True)  # or an earlier evaluation's would pass for this one's
    if report.get("reliability"):
        reliability_plot(report["reliability"]).savefig(folder / RELIABILITY, dpi=300)
    if "features" in report:
        figure = confusion_plots(report)
        for name in CONFUSIONS:
            figure.savefig(folder / name, dpi=300)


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
        parts += [
            "![The same, as plots](confusion.png)",
            "## Reliability",
            "![Agreement against confidence](reliability.png)",
        ]
    return "\n\n".join(parts) + "\n"
