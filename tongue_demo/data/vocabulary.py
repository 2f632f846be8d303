"""The headers and clinical terms of a label sheet. The words themselves are in vocabulary.json."""

import functools
import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from importlib.resources import files

from opencc import OpenCC

from tongue_demo.features import FEATURES, GROUPS, ORDINARY, SIGN
from tongue_demo.texts import LANGUAGES, text

Labels = dict[str, str]

WORDS = json.loads(files(__package__).joinpath("vocabulary.json").read_bytes())
# Columns that may fill several features.
COMPOUNDS = GROUPS | {"coating_quality": GROUPS["coating"], "tongue": tuple(FEATURES)}
CHOICES = FEATURES | {"split": ("train", "val", "test"), "has_tongue": SIGN}
SEPARATORS = ",、;.。()+&和及"
simplified = OpenCC("t2s").convert


@functools.lru_cache(4096)
def key(word: str) -> str:
    """The same for spellings that differ in case, width, spacing, script, or British and American form."""
    plain = re.sub(r"[\s_\-\u200b\ufeff*:]+", "", unicodedata.normalize("NFKC", word).casefold())
    return simplified(plain).replace("colour", "color").replace("grey", "gray").removesuffix(".0")


def _keys(words: Iterable[str]) -> set[str]:
    return set(map(key, words))


ROLES = {key(name): role for role, names in WORDS["columns"].items() for name in (role, *names)} | {
    key(text(language, f"features.{feature}.name")): feature for feature in FEATURES for language in LANGUAGES
}
YES, NO, USUAL, DEGREES, FILLERS, BLANK = (
    _keys(WORDS[name]) for name in ("yes", "no", "ordinary", "degrees", "fillers", "blank")
)


def features_of(role: str) -> tuple[str, ...]:
    """Those that a column may fill: 苔色 often says 黄腻."""
    return COMPOUNDS.get(role) or next((group for group in GROUPS.values() if role in group), ())


@functools.cache
def terms(role: str) -> dict[str, Labels]:
    """What each word means in a column. One that fits two of its features, and not its own, is left out."""
    meanings: dict[str, list[Labels]] = {}
    for feature in features_of(role):
        for label in FEATURES[feature]:
            for name in _names(feature, label) - YES - NO - USUAL:
                meanings.setdefault(name, []).append({feature: label})
    known = {name: each[0] for name, each in meanings.items() if len(each) == 1}
    return known | {
        name: {role: label} for label in CHOICES.get(role, ()) for name in _names(role, label) - YES - NO - USUAL
    }


def parse(cell: str, role: str, own_terms: Mapping[str, str] | None = None) -> Labels | None:
    """The labels in a cell, or None if any part of it has no sure class. `own_terms` are the user's, by key."""
    own_terms = own_terms or {}
    rest = key(own_terms.get(key(cell), cell))
    word = rest.removeprefix("(").removesuffix(")")
    if word in BLANK or not word:
        return {}
    if CHOICES.get(role) == SIGN and word in YES | DEGREES | NO | USUAL:
        return {role: "present" if word in YES | DEGREES else "absent"}
    if word in USUAL or (word in NO and role == "coating_texture"):
        features = {"body": ["tongue_color"], "coating_quality": GROUPS["coating"][1:]}.get(
            role, COMPOUNDS.get(role, [role])
        )
        return {feature: ORDINARY[feature] for feature in features} if role != "split" else None
    meanings: dict[str, Labels | None] = {each: {} for each in (*FILLERS, *DEGREES - {"中", "light"}, *SEPARATORS)}
    meanings |= terms(role)
    meanings |= {term: parse(meaning, role) for term, meaning in own_terms.items() if term in rest}
    labels: Labels = {}
    ignored = False
    while rest:
        word = max((each for each in meanings if rest.startswith(each)), key=len, default="")
        if (meaning := meanings.get(word)) is None or not merge(labels, meaning):
            return None
        rest, ignored = rest.removeprefix(word), ignored or word in own_terms
    return labels if labels or ignored else None


def merge(labels: Labels, more: Labels) -> bool:
    """Add `more`, unless it contradicts. A red tip lies on an otherwise light red tongue."""
    for feature, label in more.items():
        both = {labels.setdefault(feature, label), label}
        if both == {"light_red", "red_tip"}:
            labels[feature] = "red_tip"
        elif len(both) > 1:
            return False
    return True


def _names(role: str, label: str) -> set[str]:
    names = [label, *WORDS["classes"].get(role, {}).get(label, [])]
    if role in FEATURES:
        names += [text(language, f"features.{role}.classes.{label}.name") for language in LANGUAGES]
        names.append(text("en", f"features.{role}.classes.{label}.term").split()[0])
    return _keys(names)
