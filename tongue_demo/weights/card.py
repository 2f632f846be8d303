"""The weights' model card, written from their own file so that it is always true of them."""

from tongue_demo.texts import text
from tongue_demo.weights.manifest import LEAST_TO_LEARN, Manifest
from tongue_demo.weights.papers import CITATIONS
from tongue_demo.weights.score_tables import percent, summary, table

CARD = "weights_card.md"

EXTRAS = {"fissures_grade": "grades", "view": "the view", "distortions": "casts, fading and shake"}

TEMPLATE = """\
---
license: other
license_name: research-and-teaching-only
library_name: pytorch
pipeline_tag: image-classification
tags: [tongue, image-segmentation, grad-cam, traditional-chinese-medicine]
---

# tongue_demo weights

Version `{version}`. These networks outline the tongue in a photo and describe eleven features of how it looks, in the
terms of traditional Chinese medicine. They were trained with tongue_demo, not by any paper's authors.

{networks}

## Use

```python
import tongue_demo

result = tongue_demo.Analyzer(weights="this folder, or owner/repo@revision").analyze("photo.jpg")
print(result.readings["fissures"])
```

**For research and teaching only**, since most sources of the training photos state no licence. The code is MIT. The
readings are no diagnosis and no advice, and must not be used to make decisions about anyone's health.

## Scores

{scores}

## Limits

- A score against model-labelled photos is agreement with another model, which no practitioner has checked.
- The public photos are mostly of East Asian adults in controlled light. Others, such as children, are untested.
- The public photos hold no real whole-face selfie; training blends tongues onto faces instead.
- No one has drawn marks on these photos. Those of fissures and tooth marks are checked only by their area, and those
  of spots, peeling and the coating are unvalidated.
- Light, food and drink change how a tongue looks, and blur mimics a `tender` texture.
- Classes with fewer than {least} training photos are not learnt, and a low probability does not rule them out:
  {unlearned}.

## Data

{data}

## Papers

The pipeline follows the first of these; `tongue-demo train` also has the second one's segmenters.

{papers}
"""


def render_card(manifest: Manifest) -> str:
    networks = [
        [f"`{manifest.segmenter.file}`", manifest.segmenter.architecture, manifest.segmenter.size, "the outline"]
    ]
    for index, info in enumerate(manifest.classifiers):
        later = {feature for each in manifest.classifiers[index + 1 :] for feature in each.features}
        reads = ", ".join(f"`{feature}`" for feature in info.features if feature not in later)
        reads += "".join(f"; {what}" for head, what in EXTRAS.items() if head in info.extra_heads)
        networks.append([f"`{info.file}`", info.architecture + ", masked input" * info.masked, info.size, reads])
    if manifest.marker:
        networks.append([f"`{manifest.marker.file}`", "a small UNet", manifest.marker.size, "the marks"])
    unlearned = [f"`{name}` ({feature})" for feature, info in manifest.features.items() for name in info.unlearned]
    return TEMPLATE.format(
        version=manifest.version,
        networks=table(["file", "network", "input, px", "gives"], networks),
        scores="\n\n".join(_scores(manifest)),
        papers="\n".join(f"- {each}" for each in CITATIONS),
        least=LEAST_TO_LEARN,
        unlearned=", ".join(unlearned) or "none",
        data="\n\n".join(f"### {name.capitalize()}\n\n{about.strip()}" for name, about in manifest.data.items()),
    )


def _scores(manifest: Manifest) -> list[str]:
    evaluation = manifest.evaluation or {}
    parts = [summary(evaluation, "###")] if evaluation else []
    rows = []
    for feature, info in manifest.features.items():
        if feature not in evaluation.get("features", {}):
            score = info.test_score
            cells = (
                [*map(percent, (score.majority, score.accuracy, score.macro_f1)), score.data]
                if score
                else [""] * 3 + ["not yet"]
            )
            rows.append([f"`{feature}`", text("en", f"label_sources.{info.label_source}"), *cells])
    if rows:
        header = ["feature", "labels", "majority class", "accuracy", "macro-F1", "measured on"]
        parts += ["### Features that the latest evaluation did not cover", table(header, rows)]
    return parts
