"""What is said of each feature, and how surely."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from tongue_demo.features import GRADE_HEADS, GRADES
from tongue_demo.pipeline.classify import Evidence, calibrated
from tongue_demo.weights.manifest import FeatureInfo

MOST_WHEN_SPOILED = 0.6  # confidence


@dataclass(frozen=True)
class Reading:
    label: str  # the most probable class
    probabilities: dict[str, float]
    uncertain: bool  # show `likeliest` instead of stating `label`
    label_source: str  # who made the training labels: "model", "people_in_part", "people" or "unstated"
    test_score: dict[str, Any] | None  # accuracy, macro_f1, majority and photos, against those labels
    unlearned: tuple[str, ...]  # classes with too few training photos: a low probability does not rule them out
    grade: str | None = None  # "mild" or "marked", for fissures and tooth marks that are surely present
    spoiled_by: tuple[str, ...] = ()  # codes of the warnings that make it uncertain, however likely it looks

    @property
    def confidence(self) -> float:
        return self.probabilities[self.label]

    @property
    def likeliest(self) -> list[str]:
        """The two most probable classes."""
        return sorted(self.probabilities, key=lambda name: -self.probabilities[name])[:2]

    @property
    def stated(self) -> str | None:
        return None if self.uncertain else self.label

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {
            "unlearned": [*self.unlearned],
            "spoiled_by": [*self.spoiled_by],
            "confidence": self.confidence,
            "likeliest": self.likeliest,
        }


def read_feature(
    feature: str, evidence: Mapping[str, Evidence], info: FeatureInfo, spoiled_by: Sequence[str]
) -> Reading:
    """`evidence` is by head."""
    probabilities = calibrated(evidence[feature].logits(feature), info, evidence[feature].doubt)
    label = info.classes[probabilities.argmax()]
    distrusted = bool(spoiled_by) or label in info.unlearned
    if distrusted:  # drawn towards even odds, so that no figure looks surer than the words beside it
        even = 1 / len(probabilities)
        probabilities = even + (probabilities - even) * (MOST_WHEN_SPOILED - even) / (1 - even)
    uncertain = distrusted or float(probabilities.max()) < info.uncertain_below
    grade_head = GRADE_HEADS.get(feature, "")
    is_graded = label == "present" and not uncertain and grade_head in evidence
    return Reading(
        label=label,
        probabilities=dict(zip(info.classes, probabilities.tolist(), strict=True)),
        uncertain=uncertain,
        label_source=info.label_source,
        test_score=info.test_score.model_dump() if info.test_score else None,
        unlearned=info.unlearned,
        grade=GRADES[evidence[grade_head].logits(grade_head).argmax()] if is_graded else None,
        spoiled_by=tuple(spoiled_by),
    )
