"""Whether the tongue is seen as it must be to be read: put out, with its upper surface to the camera."""

from tongue_demo.features import VIEWS
from tongue_demo.pipeline.classify import Evidence, softmax

REFUSALS = {"under": "underside", "inside": "not_put_out", "none": "no_tongue"}
REFUSED_ABOVE = 0.8  # probability of a wrong view. In less doubt the readings are only made uncertain


def judge_view(evidence: Evidence) -> str:
    """One of VIEWS."""
    top, *others = softmax(evidence.logits("view"))
    if top >= 0.5:
        return "top"
    return VIEWS[1 + others.index(max(others))] if 1 - top > REFUSED_ABOVE else "side"


def why_unread(whole_frame: Evidence) -> str:
    """The refusal's code for a photo in which nothing was outlined."""
    chances = dict(zip(VIEWS, softmax(whole_frame.logits("view")), strict=True))
    if chances["under"] > 0.5:
        return REFUSALS["under"]
    return REFUSALS["inside" if chances["under"] + chances["inside"] > 0.55 else "none"]
