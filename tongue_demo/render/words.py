"""A result in words, the same on the page, in the report, in the terminal and in print."""

from tongue_demo.pipeline.readings import Reading
from tongue_demo.pipeline.result import Analysis
from tongue_demo.texts import class_name, text


def percent(share: float) -> str:
    """Nothing here is certain, or impossible."""
    return ">99%" if share > 0.99 else "<1%" if share < 0.01 else f"{share:.0%}"


def confidence(reading: Reading, label: str | None = None) -> str:
    """None is given for a reading that the photo spoils."""
    return "–" if reading.spoiled_by else percent(reading.probabilities[label or reading.label])


def shown_classes(reading: Reading) -> list[str]:
    return reading.likeliest if reading.uncertain else [reading.label]


def verdict(language: str, result: Analysis, feature: str) -> str:
    """When uncertain, the two likeliest classes."""
    reading = result.readings[feature]
    first, second = (class_name(language, feature, label) for label in reading.likeliest)
    if reading.uncertain:
        return text(language, "result.either", first=first, second=second)
    return (
        text(language, "result.graded", label=first, grade=text(language, f"grades.{reading.grade}"))
        if reading.grade
        else first
    )


def mark_amount(language: str, result: Analysis, name: str) -> str:
    mark = result.marks[name]
    if not mark.count:
        return text(language, "marks.none")
    said = text(
        language,
        "marks.share" if name == "coating" else "marks.amount",
        count=mark.count,
        share=f"{mark.share:.{int(mark.share < 0.1)}%}",
    )
    is_doubtful = name in result.readings and result.readings[name].uncertain
    return text(language, "marks.doubtful", amount=said) if is_doubtful else said


def heat_caption(language: str, result: Analysis, feature: str, label: str) -> str:
    """Without the method, which goes before it."""
    reading = result.readings[feature]
    names = {"feature": text(language, f"features.{feature}.name"), "label": class_name(language, feature, label)}
    caption = text(language, "result.heatmap", **names, probability=confidence(reading, label))
    doubt = (
        "spoiled"
        if reading.spoiled_by
        else "uncertain"
        if reading.uncertain
        else "other"
        if label != reading.label
        else ""
    )
    return caption + (text(language, f"result.heat_doubts.{doubt}") if doubt else "")


def label_makers(language: str, result: Analysis) -> str:
    """Who made the training labels, said once."""
    features: dict[str, list[str]] = {}
    for feature, reading in result.readings.items():
        features.setdefault(reading.label_source, []).append(text(language, f"features.{feature}.name").lower())
    commonest, *others = sorted(features, key=lambda source: -len(features[source]))
    joined = {source: text(language, "result.separator").join(features[source]) for source in others}
    parts = [text(language, "makers.mostly" if others else "makers.all", by=text(language, f"makers.{commonest}"))]
    parts += [
        text(language, "makers.for", features=joined[each], by=text(language, f"makers.{each}")) for each in others
    ]
    return text(language, "sentence.gap").join(parts)


def closing_notes(language: str, result: Analysis) -> list[str]:
    return [text(language, "sentence.not_assessed"), label_makers(language, result), text(language, "page.disclaimer")]
