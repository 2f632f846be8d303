"""An evaluation's plots, at the width of a printed page."""

import math
import textwrap

import numpy as np
from matplotlib.figure import Figure

from tongue_demo.texts import text
from tongue_demo.weights.score_tables import Scores, label_source

PAGE_INCHES = 7.1


def reliability_plot(bins: list[dict[str, float]]) -> Figure:
    figure = Figure((4.5, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.plot((0, 1), (0, 1), ":", color="grey")
    axes.plot([each["confidence"] for each in bins], [each["accuracy"] for each in bins], "o-")
    for each in bins:
        axes.annotate(
            str(each["readings"]), (each["confidence"], each["accuracy"]), (4, -11), textcoords="offset points", size=8
        )
    axes.set(xlabel="confidence", ylabel="agreement with the reference", title="Reliability, with readings per bin")
    return figure


def confusion_plots(report: Scores) -> Figure:
    """Counts, shaded by their share of the row, in greys that survive any printer."""
    across = min(3, len(report["features"]))
    down = math.ceil(len(report["features"]) / across)
    figure = Figure((PAGE_INCHES * across / 3, 2.4 * down), layout="constrained")
    for number, (feature, scores) in enumerate(report["features"].items(), 1):
        counts, names = (
            np.array(scores["confusion"]),
            [text("en", f"features.{feature}.classes.{each}.name") for each in scores["counts"]],
        )
        counts = counts if counts[:, -1].any() else counts[:, :-1]
        shares = counts / counts.sum(1, keepdims=True).clip(1)
        axes = figure.add_subplot(down, across, number)
        axes.imshow(shares, "Greys", vmin=0, vmax=1.15)
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.6 else "black"
            axes.text(column, row, str(count or ""), color=colour, size=8 - len(names) / 3, ha="center", va="center")
        axes.set_xticks(range(counts.shape[1]), [*names, "refused"][: counts.shape[1]], rotation=45, ha="right", size=6)
        axes.set_yticks(range(len(names)), names, size=6)
        kappa = "" if scores["kappa"] is None else f", κ = {scores['kappa']:.2f}"
        axes.set_title(f"{text('en', f'features.{feature}.name')}\nn = {scores['photos']}{kappa}", size=8)
        axes.set_xlabel("reading", size=7)
        axes.set_ylabel(textwrap.fill(f"label ({label_source(report, feature)})", 30), size=6)
    return figure
