"""One photo's answer in full, in both languages. The browser holds it; nothing of it stays here."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field, model_validator

from tongue_demo.data.examples import Example
from tongue_demo.errors import PhotoError
from tongue_demo.features import FEATURES
from tongue_demo.photo.geometry import Box, Window, bounds, box_matrix
from tongue_demo.photo.limits import MAX_JPEG_PIXELS, MIN_SIDE
from tongue_demo.photo.parts import PhotoInParts
from tongue_demo.photo.reading import Photo, fitted, read_photo
from tongue_demo.pipeline.analyzer import Analyzer
from tongue_demo.pipeline.outline import Outline
from tongue_demo.pipeline.result import Analysis
from tongue_demo.render import words
from tongue_demo.render.drawing import Drawing
from tongue_demo.render.html import render
from tongue_demo.render.pictures import LONGEST, data_uri
from tongue_demo.texts import LANGUAGES, catalogue, text

ENOUGH_PIXELS = 330  # across the tongue, from which the classifier's picture is as sharp as the original's
REGION_MARGIN = 0.3  # of the tongue's size, on each side

Answer = dict[str, Any]


class Question(BaseModel):
    """What goes with the pictures that the browser sends."""

    example: str | None = None
    size: tuple[int, int] | None = None  # of the original, when the browser sends a smaller copy
    region: Box | None = None  # where a second picture lies on the original
    segmenter: Literal["network", "grabcut"] = "network"
    route: Literal["auto", "landmarks"] = "auto"
    layercam: str | None = Field(
        default=None, pattern=f"^({'|'.join(FEATURES)})$"
    )  # only that feature's maps are wanted

    @model_validator(mode="after")
    def _is_a_photo(self) -> "Question":
        left, top, right, bottom = self.region or (0, 0, 1, 1)
        if (
            (self.size and not (min(self.size) >= MIN_SIDE and math.prod(self.size) <= MAX_JPEG_PIXELS))
            or left >= right
            or top >= bottom
        ):
            raise ValueError("the size or the region is impossible")
        return self


@dataclass(frozen=True)
class Reader:
    analyzer: Analyzer
    examples: dict[str, Example]  # by id

    def answer(self, question: Question, pictures: list[bytes]) -> Answer:
        try:
            photo, example = self._photo(question, pictures)
        except PhotoError as error:
            return refusal(error)
        # The browser draws the pictures from its own pixels, unless it has none. It asks for LayerCAM once it has them.
        pixels = {} if question.size or question.layercam else {"pixels": [_part(photo, (0, 0, *photo.size))]}
        coarseness = photo.coarseness if isinstance(photo, PhotoInParts) and not question.region else 1
        try:
            result = self.analyzer.analyze(photo, segmenter=question.segmenter, route=question.route)
        except PhotoError as error:
            hint = self._faint_hint(photo) if coarseness > 1 and error.code != "no_face" else None
            return _closer_look(hint, photo, coarseness) or refusal(error) | pixels
        if question.layercam:
            return {"heat": Drawing(result).heat({question.layercam: FEATURES[question.layercam]}, "layercam")}
        if pixels:
            pixels["pixels"].append(_part(photo, _region(result.outline, photo)))
        return _closer_look(result.outline, photo, coarseness) or _shown(result, example) | pixels

    def _photo(self, question: Question, pictures: list[bytes]) -> tuple[Photo, Example | None]:
        if question.example:
            if not (example := self.examples.get(question.example)):
                raise PhotoError("example_changed")
            return read_photo(example.content()), example
        if not (question.size and pictures):
            return read_photo(pictures[0] if pictures else b""), None
        boxes = [(0, 0, *question.size), *filter(None, [question.region])]
        return PhotoInParts(question.size, list(zip(map(read_photo, pictures), boxes, strict=False))), None

    def _faint_hint(self, photo: Photo) -> Outline | None:
        """A tongue at arm's length may be too coarse in the copy to be confirmed."""
        segmenter = self.analyzer.networks.segmenter
        return next(iter(segmenter.outlines(photo, Window.whole(photo.size), 2 * segmenter.size, faint=True)), None)


def refusal(error: PhotoError) -> Answer:
    return {"error": {language: error.message(language) for language in LANGUAGES}}


def _closer_look(outline: Outline | None, photo: Photo, coarseness: float) -> Answer | None:
    if outline and coarseness > 1.15 and outline.extent.max() / coarseness < ENOUGH_PIXELS:
        return {"region": _region(outline, photo)}
    return None


def _region(outline: Outline, photo: Photo) -> Box:
    return bounds(
        outline.points, photo.size, max(REGION_MARGIN * outline.extent.max(), 0.04 * max(photo.size), MIN_SIDE)
    )


def _part(photo: Photo, box: Box) -> Answer:
    size = fitted((box[2] - box[0], box[3] - box[1]), LONGEST if box == (0, 0, *photo.size) else LONGEST * 5 // 4)
    return {"box": box, "url": data_uri(photo.cut(box_matrix(box, size), size))}


def _shown(result: Analysis, example: Example | None) -> Answer:
    drawing = Drawing(result)
    teachers = example.labels if example and not example.is_synthetic else {}
    return {
        "html": {
            each: render("result.view", each, result, name=_title(example, each), teachers=teachers)
            for each in LANGUAGES
        },
        "layers": drawing.layers(),
        "frames": {
            name: {"size": each.size, "matrix": np.linalg.inv(each.matrix)[:2].T.ravel().tolist()}
            for name, each in drawing.frames.items()
        },
        "shown": {feature: words.shown_classes(reading) for feature, reading in result.readings.items()},
        "data": result.to_dict(),
    }


def example_name(example: Example, language: str) -> str:
    if not example.is_synthetic:
        return example.name
    return catalogue(language)["examples"].get(example.name.split("-", 2)[-1], "")


def _title(example: Example | None, language: str) -> str:
    if not example:
        return ""
    return " · ".join(
        filter(None, [example_name(example, language), text(language, "result.synthetic") * example.is_synthetic])
    )
