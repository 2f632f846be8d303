"""One result as a table in the terminal."""

from rich.console import Console
from rich.table import Table

from tongue_demo.pipeline.result import Analysis
from tongue_demo.render.html import class_name, summary, verdict
from tongue_demo.texts import text


def print_result(result: Analysis, language: str) -> None:
    table = Table(
        *(text(language, f"result.{column}") for column in ("feature", "reading", "confidence", "labels")), box=None
    )
    notes = [text(language, f"warnings.{code}") for code in result.warning_codes]
    for feature, reading in result.readings.items():
        name = text(language, f"features.{feature}.name")
        doubt = f" ({text(language, 'result.uncertain')})" * reading.uncertain
        source = text(language, f"label_sources.{reading.label_source}")
        table.add_row(name, verdict(language, result, feature) + doubt, f"{min(reading.confidence, 0.99):.0%}", source)
        if reading.unlearned:
            classes = text(language, "result.separator").join(
                class_name(language, feature, each) for each in reading.unlearned
            )
            notes.append(f"{name}: {text(language, 'result.unlearned', classes=classes)}")
    Console(markup=False, highlight=False).print(
        summary(language, result), "", table, "", *notes, text(language, "page.disclaimer"), sep="\n"
    )
