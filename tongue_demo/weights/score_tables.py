"""The scores of an evaluation as Markdown, for the card and the terminal."""

from collections.abc import Iterable, Sequence
from typing import Any

from tongue_demo.texts import text
from tongue_demo.weights.papers import PAPER, PAPER_MEAN

Scores = dict[str, Any]

MASK_SCORES = {"pa": "PA", "miou": "MIoU", "iou": "IoU", "dice": "Dice", "precision": "precision", "recall": "recall"}


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [header, ["---"] * len(header), *rows])


def percent(share: float | None, interval: Sequence[float] | None = None) -> str:
    if share is None:
        return "–"
    return f"{100 * share:.1f}" + (f" ({percent(interval[0])}–{percent(interval[1])})" if interval else "")


def summary(report: Scores, heading: str) -> str:
    parts = [
        f"Measured through the whole pipeline on {report['photos']:,} photos of the `{report['split']}` split of the"
        f" {report['data']}. Figures are percentages, with 95% bootstrap intervals. A refused tongue counts"
        " as a wrong reading and an empty mask."
    ]
    if "features" in report:
        parts += [f"{heading} Readings", *_readings(report), f"{heading} Accuracy by source", *_by_source(report)]
    parts += [f"{heading} Finding and outlining", *_outlines(report)]
    return "\n\n".join(parts)


def label_source(report: Scores, feature: str) -> str:
    return text("en", f"label_sources.{report['label_sources'][feature]}")


def _readings(report: Scores) -> list[str]:
    def cells(scores: Scores, paper: Sequence[object]) -> list[object]:
        measured = (percent(scores[name], scores[f"{name}_interval"]) for name in ("accuracy", "macro_f1"))
        return [percent(scores["majority"]), *measured, *paper]

    features, mean, sure, steadiness = report["features"], report["mean"], report["sure"], report["steadiness"]
    rows = [
        [f"`{name}`", label_source(report, name), each["photos"], *cells(each, PAPER[name])]
        for name, each in features.items()
    ]
    rows.append(["**mean**", "", "", *cells(mean, PAPER_MEAN if len(features) == len(PAPER) else ("", ""))])
    others = [
        ("calibration error (not a percentage)", f"{mean['calibration_error']:.3f}"),
        ("readings not `uncertain`, and their accuracy", f"{percent(sure['share'])}, {percent(sure['accuracy'])}"),
    ]
    if report["phone_accuracy"] is not None:
        others.append(("mean accuracy on `wild` and `coatings`", percent(report["phone_accuracy"])))
    if steadiness:
        each_change = ", ".join(f"{name} {percent(share)}" for name, share in steadiness["changes"].items())
        others += [("steadiness: mean, worst change", f"{percent(steadiness['mean'])}, {percent(steadiness['worst'])}")]
        others += [("steadiness by change", each_change)]
    for feature, scores in report["against_people"].items():
        value = f"AUC {scores['auc']:.3f}" if "auc" in scores else percent(scores["accuracy"])
        others.append((f"`{feature}` against people's labels ({scores['photos']} photos)", value))
    return [
        table(
            ["feature", "labels", "photos", "majority class", "accuracy", "macro-F1", "Li et al.: accuracy", "F1"],
            rows,
        ),
        "Scores are agreement with the labels named. Photos with a blank or disputed label are left out, which flatters"
        " them. Li et al.'s figures come from other photos and other labellers, so they are context, not a contest.",
        table(["figure", "value"], others),
    ]


def _by_source(report: Scores) -> list[str]:
    sources = {name: each for name, each in report["sources"].items() if each["features"]}
    rows = [
        [
            f"`{feature}`",
            *(
                f"{percent(each['features'].get(feature))} / {percent(each['majority'].get(feature))}"
                for each in sources.values()
            ),
        ]
        for feature in report["features"]
    ]
    return [
        "Accuracy / majority class within each source, against the same labels. A network that read only the camera"
        " could not beat the second number.",
        table(
            ["feature", *(f"`{name}`" for name in sources)],
            [*rows, ["**mean**", *(percent(each["accuracy"]) for each in sources.values())]],
        ),
    ]


def _outlines(report: Scores) -> list[str]:
    rows = [
        [f"`{name}`", each["photos"], *(percent(each[key]) for key in ("found", "refused", "warned"))]
        + [percent((each["masks"] or {}).get(key)) for key in MASK_SCORES]
        for name, each in report["sources"].items()
    ]
    rows.append(
        ["**all**", report["photos"], *map(percent, report["finding"].values()), *[""] * (1 + len(MASK_SCORES))]
    )
    return [table(["source", "photos", "tongues found", "others refused", "warned", *MASK_SCORES.values()], rows)]
