"""`weights.json`: everything about a weights folder except the tensors."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, PositiveFloat, PositiveInt, model_validator

from tongue_demo.features import CHECK_HEADS, FEATURES, HEADS

FORMAT_VERSION = 2
READABLE_VERSIONS = (1, 2)  # version 2 only added fields
LEAST_TO_LEARN = 20  # training photos of a class

# Who made a feature's training labels; "unstated" is for a user's own table.
LabelSource = Literal["model", "people_in_part", "people", "unstated"]


class NetworkInfo(BaseModel):
    architecture: str
    size: PositiveInt  # of its square input, in pixels
    file: Annotated[str, Field(pattern=r"^[\w-]+\.safetensors$")]
    sha256: str


class ClassifierInfo(NetworkInfo):
    features: list[str]  # its heads; where two classifiers share one, the later is used
    masked: bool  # whether all but the tongue is blacked out
    extra_heads: list[str] = []  # for grades, the view and distortions
    color_weights: dict[str, list[list[float]]] = {}  # by head: what it adds for each colour statistic
    typical_colors: list[float] = []  # from which those statistics are taken
    doubt_power: float = 0  # evidence is divided by this power of the distance from the training photos
    int8_ranges: list[tuple[float, float]] | None = None  # of its activations, if it reads as well in int8

    @property
    def heads(self) -> list[str]:
        return self.features + self.extra_heads


class Score(BaseModel):
    accuracy: float
    macro_f1: float | None
    majority: float
    photos: int
    data: str  # the name of the photos it was measured on


class FeatureInfo(BaseModel):
    classes: list[str]
    temperature: PositiveFloat
    offsets: list[float]  # added to the logits after dividing by the temperature
    uncertain_below: float
    label_source: LabelSource
    training_photos: list[int]  # per class
    test_score: Score | None = None

    @property
    def unlearned(self) -> tuple[str, ...]:
        return tuple(name for name, n in zip(self.classes, self.training_photos, strict=True) if n < LEAST_TO_LEARN)


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    version: str = ""  # a digest of all that decides a reading
    segmenter: NetworkInfo
    classifiers: list[ClassifierInfo]
    marker: NetworkInfo | None = None
    features: dict[str, FeatureInfo]
    data: dict[str, str]  # by name, Markdown on each set of training photos: origin, terms and who labelled it
    evaluation: dict[str, Any] | None = None  # what `evaluate --record` measured on the test photos

    @property
    def is_complete(self) -> bool:
        """Whether these weights can also check a photo and mark its signs."""
        return bool(self.marker) and any(CHECK_HEADS.keys() <= set(each.heads) for each in self.classifiers)

    @model_validator(mode="after")
    def _covers_every_feature(self) -> "Manifest":
        heads = {feature for classifier in self.classifiers for feature in classifier.features}
        if heads != set(FEATURES) or set(self.features) != set(FEATURES):
            raise ValueError("it must have all eleven features and no other")
        if any(name not in HEADS for classifier in self.classifiers for name in classifier.extra_heads):
            raise ValueError("a classifier has an unknown head")
        for feature, info in self.features.items():
            classes = FEATURES[feature]
            if tuple(info.classes) != classes or {len(info.offsets), len(info.training_photos)} != {len(classes)}:
                raise ValueError(f"the classes of {feature} must be {', '.join(classes)}")
        return self
