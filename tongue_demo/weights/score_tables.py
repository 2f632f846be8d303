"""The scores of an evaluation as Markdown, for the card and the terminal."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from tongue_demo.features import FEATURES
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


def decimal(value: float | None, interval: Sequence[float] | None = None) -> str:
    if value is None:
        return "–"
    return f"{value:.2f}" + (f" ({interval[0]:.2f} to {interval[1]:.2f})" if interval else "")


def summary(report: Scores, heading: str) -> str:
    """A report that an earlier release recorded lacks some of these parts."""
    sections: list[tuple[str, str, Callable[[Scores], list[str]]]] = [
        ("groups", "On an unseen source" if "unseen" in report.get("groups", {}) else "By kind of source", _groups),
        ("features", "Readings", _readings),
        ("raters", "By rater", _raters),
        ("graded_signs", "Grades and marks", _graded_signs),
        ("features", "Accuracy by source", _by_source),
        ("sources", "Finding and outlining", _outlines),
    ]
    parts = [
        f"Measured through the whole pipeline on {report['photos']:,} photos of the `{report['split']}` split of the"
        f" {report['data']}. Figures are percentages, except kappa, with 95% intervals from resampling people."
        " A refused tongue counts as a wrong reading and an empty mask."
    ]
    for key, title, section in sections:
        parts += [f"{heading} {title}", *section(report)] if report.get(key) else []
    return "\n\n".join(parts)


def _groups(report: Scores) -> list[str]:
    names = {"unseen": "never trained on", "phone": "phone and web", "instrument": "instruments"}
    groups = {names[name]: each for name, each in report["groups"].items()}
    rows = [
        [
            f"{name}: {', '.join(f'`{source}`' for source in each['sources'])}",
            each["photos"],
            percent(each["passes_agree"]),
        ]
        + [f"{percent(each[prefix + 'accuracy'])} / {percent(each[prefix + 'majority'])}" for prefix in ("", "colour_")]
        + [percent(each["sure"]["share"]), percent(each["sure"]["accuracy"])]
        for name, each in groups.items()
    ]
    header = ["sources", "photos", "the two passes agree", "accuracy / majority class", "tongue colour, likewise"]
    parts = [
        table([*header, "stated", "right when stated"], rows),
        "The labels are **model-labelled**, except some of the instruments'. Where the model labelled a photo twice,"
        " only the labels that both passes agree on are scored here. A reading is stated when it is not `uncertain`."
        + " The unseen source gave training no tongue to read, though it may have given wrong views."
        * ("unseen" in report["groups"]),
    ]
    if flips := {name: each["flips"] for name, each in groups.items() if each["flips"]}:
        rows = [
            [name, *(" / ".join(map(percent, shares.values())) for shares in each.values())]
            for name, each in flips.items()
        ]
        parts.append(table(["photos where a sure reading flips / warned / refused", *next(iter(flips.values()))], rows))
    return parts


def _raters(report: Scores) -> list[str]:
    pairs = {f"the model – {name}": each for name, each in report["raters"].items()} | report["between_raters"]
    rows = [
        [
            f"`{feature}`",
            _escaped(pair),
            each["photos"],
            percent(each["accuracy"], each["accuracy_interval"]),
            _kappa(each),
        ]
        for feature in FEATURES
        for pair, features in pairs.items()
        if (each := features.get(feature))
    ]
    return [table(["feature", "between", "photos", "agreement", "kappa"], rows)]


def _graded_signs(report: Scores) -> list[str]:
    rows = [
        [f"`{sign}`", each["photos"], percent(each["graded"]), percent(each["grade_accuracy"])]
        + [f"{decimal(each['area_auc'])} / {decimal(each['their_area_auc'])}", decimal(each["rank_correlation"])]
        + [percent(each["median_share"])]
        for sign, each in report["graded_signs"].items()
    ]
    header = ["sign", "photos", "given a grade", "right when graded", "area as a test of `severe`, AUC: ours / theirs"]
    return [
        "On the photos that TonguExpert's people graded, beside the areas that its own software measured.",
        table([*header, "rank correlation with theirs", "median share marked"], rows),
    ]


def _kappa(scores: Scores) -> str:
    return decimal(scores.get("kappa"), scores.get("kappa_interval"))


def _escaped(name: str) -> str:
    return re.sub(r"([\\|<>*_`\[\]])", r"\\\1", " ".join(name.split()))


def label_source(report: Scores, feature: str) -> str:
    return text("en", f"label_sources.{report['label_sources'][feature]}")


def _readings(report: Scores) -> list[str]:
    def cells(scores: Scores, paper: Sequence[object]) -> list[object]:
        measured = (percent(scores[name], scores[f"{name}_interval"]) for name in ("accuracy", "macro_f1"))
        return [percent(scores["majority"]), *measured, _kappa(scores), *paper]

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
    if steadiness:
        each_change = ", ".join(f"{name} {percent(share)}" for name, share in steadiness["changes"].items())
        others += [("steadiness: mean, worst change", f"{percent(steadiness['mean'])}, {percent(steadiness['worst'])}")]
        others += [("steadiness by change", each_change)]
    for feature, scores in report["against_people"].items():
        value = f"AUC {scores['auc']:.3f}" if "auc" in scores else percent(scores["accuracy"])
        others.append((f"`{feature}` against people's labels ({scores['photos']} photos)", value))
    return [
        table(
            [
                "feature",
                "labels",
                "photos",
                "majority class",
                "accuracy",
                "macro-F1",
                "kappa",
                "Li et al.: accuracy",
                "F1",
            ],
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
    parts = [table(["source", "photos", "tongues found", "others refused", "warned", *MASK_SCORES.values()], rows)]
    if len(views := report.get("views", {})) > 2:
        rows = [[f"`{view}`", each["photos"], percent(each["stated"])] for view, each in views.items()]
        parts.append(table(["view, model-labelled", "photos", "some reading stated"], rows))
    return parts
