"""HTML from the templates, in either language. Everything that is filled in is escaped."""

import functools
from collections.abc import Callable
from typing import Any

import jinja2

from tongue_demo.features import FEATURES, GROUPS, SIGN
from tongue_demo.pipeline.result import Analysis
from tongue_demo.render import pictures
from tongue_demo.texts import catalogue, text


def class_name(language: str, feature: str, label: str) -> str:
    return text(language, f"features.{feature}.classes.{label}.name")


def verdict(language: str, result: Analysis, feature: str) -> str:
    """The reading in words: when uncertain, its two likeliest classes."""
    reading = result.readings[feature]
    first, second = (class_name(language, feature, label) for label in reading.likeliest)
    return text(language, "result.either", first=first, second=second) if reading.uncertain else first


def summary(language: str, result: Analysis) -> str:
    def finding(feature: str) -> str:
        name, label = text(language, f"features.{feature}.name").lower(), verdict(language, result, feature)
        return name if FEATURES[feature] == SIGN else text(language, "result.finding", feature=name, label=label)

    findings = [finding(feature) for feature in result.standing_out]
    if findings:
        return text(language, "result.stands_out", findings=text(language, "result.separator").join(findings))
    doubts = [reading.uncertain for reading in result.readings.values()]
    return text(language, "result." + ("none_sure" if all(doubts) else "nothing_sure" if any(doubts) else "nothing"))


@functools.cache
def _environment(language: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("tongue_demo.render"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    localized: list[Callable[..., str]] = [class_name, verdict, summary, text]
    environment.globals |= {each.__name__: functools.partial(each, language) for each in localized}
    environment.globals |= {"language": language, "texts": catalogue(language), "groups": GROUPS, "pictures": pictures}
    environment.filters["percent"] = lambda share: f"{min(share, 0.99):.0%}"  # nothing here is certain
    environment.filters["score"] = lambda share: "–" if share is None else f"{share:.1%}"
    return environment


def render(macro: str, language: str, *arguments: Any) -> str:
    """Call a macro of the templates, named as `file.macro`."""
    file, name = macro.split(".")
    return str(getattr(_environment(language).get_template(f"{file}.html").module, name)(*arguments))


def report(result: Analysis, language: str = "en", name: str = "") -> str:
    """One printable page that needs no other file."""
    return render("report.page", language, result, name).strip()
