"""Whether the tongue is seen as it must be to be read: put out, with its upper surface to the camera."""

from tongue_demo.features import VIEWS
from tongue_demo.pipeline.classify import Evidence, softmax
from tongue_demo.pipeline.outline import Outline
from tongue_demo.pipeline.search import BEYOND_DOUBT

REFUSALS = {"under": "underside", "inside": "not_put_out", "none": "no_tongue"}


def judge_view(evidence: Evidence, outline: Outline) -> str:
    """One of VIEWS. A refusal needs a likely cause or the segmenter's doubt too; `side` only withholds readings."""
    top, *others = softmax(evidence.logits("view"))
    if top >= 0.5:
        return "top"
    return VIEWS[1 + others.index(max(others))] if max(others) >= 0.5 or outline.confidence < BEYOND_DOUBT else "side"


def why_unread(whole_frame: Evidence) -> str:
    """The refusal's code for a photo in which nothing was outlined."""
    chances = dict(zip(VIEWS, softmax(whole_frame.logits("view")), strict=True))
    if chances["under"] > 0.5:
        return REFUSALS["under"]
    return REFUSALS["inside" if chances["under"] + chances["inside"] > 0.55 else "none"]
