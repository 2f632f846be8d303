"""Whether the tongue is seen as it must be to be read: put out, with its upper surface to the camera."""

from tongue_demo.features import VIEWS
from tongue_demo.pipeline.classify import Evidence, softmax
from tongue_demo.pipeline.outline import Outline
from tongue_demo.pipeline.search import BEYOND_DOUBT

REFUSALS = {"under": "underside", "inside": "not_put_out", "none": "no_tongue"}
LIKELY = {"under": 0.75, "inside": 0.75, "none": 0.5}  # the least chance of a cause that refuses
POOR_OUTLINE = 0.95  # the segmenter's confidence; hardly any readable tongue is under it


def judge_view(evidence: Evidence, outline: Outline) -> str:
    """One of VIEWS. A refusal needs a likely cause or the segmenter's doubt too; `side` only withholds readings."""
    chances = _chances(evidence)
    if chances.pop("top") >= (0.9 if outline.confidence < POOR_OUTLINE else 0.5):
        return "top"
    cause = max(chances, key=lambda name: chances[name])
    return cause if chances[cause] >= LIKELY.get(cause, 0) or outline.confidence < BEYOND_DOUBT else "side"


def why_unread(whole_frame: Evidence) -> str:
    """The refusal's code for a photo in which nothing was outlined."""
    chances = _chances(whole_frame)
    if chances["under"] > 0.5:
        return REFUSALS["under"]
    return REFUSALS["inside" if chances["under"] + chances["inside"] > 0.55 else "none"]


def _chances(evidence: Evidence) -> dict[str, float]:
    return dict(zip(VIEWS, softmax(evidence.logits("view")), strict=True))
