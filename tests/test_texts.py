import re
from string import Formatter

from tongue_demo.features import FEATURES
from tongue_demo.pipeline.quality import SPOILS
from tongue_demo.texts import catalogue


def flat(entry, key=""):
    if isinstance(entry, str):
        return {key: entry}
    return {name: value for part, child in entry.items() for name, value in flat(child, f"{key}.{part}").items()}


def test_both_languages_have_the_same_texts_and_fields():
    english, chinese = (
        {
            key: {field for _, field, *_ in Formatter().parse(value) if field}
            for key, value in flat(catalogue(language)).items()
        }
        for language in ("en", "zh")
    )
    assert english == chinese


def test_every_class_and_warning_has_its_text():
    assert {feature: tuple(entry["classes"]) for feature, entry in catalogue("en")["features"].items()} == FEATURES
    assert set(catalogue("en")["warnings"]) == set(SPOILS)


def test_no_text_names_a_disease_syndrome_or_treatment():
    everything = " ".join(value for language in ("en", "zh") for value in flat(catalogue(language)).values())
    assert not re.search(
        r"disease|syndrome|deficien|stasis|damp|herb|treat|病|虚|瘀|湿热|药|治", everything, re.IGNORECASE
    )
