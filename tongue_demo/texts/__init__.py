"""Every text that a visitor reads, one JSON file per language."""

import functools
import json
from importlib.resources import files
from typing import Any

LANGUAGES = {"en": "English", "zh": "简体中文"}


@functools.cache
def catalogue(language: str) -> dict[str, Any]:
    if language not in LANGUAGES:
        raise ValueError(f"Unknown language {language!r}. Choose from: {', '.join(LANGUAGES)}.")
    return json.loads(files(__name__).joinpath(f"{language}.json").read_bytes())


def text(language: str, key: str, /, **details: object) -> str:
    """The text at a dotted `key`, with its `{fields}` filled in."""
    entry: Any = catalogue(language)
    for part in key.split("."):
        entry = entry[part]
    return entry.format(**details)


def class_name(language: str, feature: str, label: str) -> str:
    return text(language, f"features.{feature}.classes.{label}.name")
