"""HTML from the templates, in either language. Everything that is filled in is escaped."""

import functools
from collections.abc import Callable
from typing import Any

import jinja2

from tongue_demo.features import FEATURES, GROUPS
from tongue_demo.pipeline import sentence
from tongue_demo.render import layers, words
from tongue_demo.texts import catalogue, class_name, text


@functools.cache
def _environment(language: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [jinja2.PackageLoader("tongue_demo", f"{each}/templates") for each in ("render", "ui")]
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    localized: list[Callable[..., str]] = [
        class_name,
        text,
        words.verdict,
        words.mark_amount,
        words.heat_caption,
        words.label_makers,
    ]
    environment.globals |= {each.__name__: functools.partial(each, language) for each in localized}
    environment.globals |= {"language": language, "texts": catalogue(language), "features": FEATURES, "groups": GROUPS}
    environment.globals |= {"layers": layers, "sentence": sentence, "words": words}
    environment.filters["score"] = lambda share: "–" if share is None else f"{share:.1%}"
    return environment


def render(macro: str, language: str, *arguments: Any, **options: Any) -> str:
    """Call a macro of the templates, named as `file.macro`."""
    file, name = macro.split(".")
    return str(getattr(_environment(language).get_template(f"{file}.html").module, name)(*arguments, **options)).strip()
