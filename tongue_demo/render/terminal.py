"""One result as a table in the terminal."""

from rich.console import Console
from rich.table import Table

from tongue_demo.features import MARKS
from tongue_demo.pipeline.result import Analysis
from tongue_demo.render import words
from tongue_demo.texts import class_name, text


def print_result(result: Analysis, language: str) -> None:
    table = Table(
        *(text(language, f"result.{each}") for each in ("feature", "reading", "confidence", "marked")), box=None
    )
    notes = [text(language, f"warnings.{code}") for code in result.warning_codes]
    marks = {
        feature: words.mark_amount(language, result, name)
        for name, feature in MARKS.items()
        if result.marks[name].count
    }
    for feature, reading in result.readings.items():
        name = text(language, f"features.{feature}.name")
        doubt = f" ({text(language, 'result.uncertain')})" * reading.uncertain
        table.add_row(
            name, words.verdict(language, result, feature) + doubt, words.confidence(reading), marks.get(feature)
        )
        if reading.unlearned:
            classes = text(language, "result.separator").join(
                class_name(language, feature, each) for each in reading.unlearned
            )
            notes.append(f"{name}: {text(language, 'result.unlearned', classes=classes)}")
    notes += words.closing_notes(language, result)
    Console(markup=False, highlight=False, emoji=False).print(result.summary(language), "", table, "", *notes, sep="\n")
