"""Marks: each crack, dent, dot and bare patch, and the coating."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from tongue_demo.features import MARKS
from tongue_demo.networks.runtime import Runner
from tongue_demo.photo.geometry import Matrix, depth, resample, sample
from tongue_demo.pipeline.classify import Evidence
from tongue_demo.pipeline.outline import Outline, Upright
from tongue_demo.pipeline.readings import Reading

SIZE = 256
EVIDENCE_SCALE = 8  # in logits
# Per mark: the blur that evens its edge and the least area of one piece, in pixels at SIZE.
SHAPES = {
    "fissures": (0.6, 26),
    "tooth_marks": (1.5, 45),
    "spots": (0.5, 4),
    "peeling": (1.5, 90),
    "coating": (2.5, 200),
}


@dataclass(frozen=True, eq=False)
class Mark:
    mask: np.ndarray = field(repr=False)  # bool, in the shape of the result's own mask
    count: int  # of separate pieces
    share: float  # of the tongue's area

    def to_dict(self) -> dict[str, Any]:
        return {"count": self.count, "share": self.share}


@dataclass(frozen=True, eq=False)
class Marking:
    """One tongue's marks, which cost nothing until they are asked for."""

    run: Runner
    crop: np.ndarray
    mask: np.ndarray
    matrix: Matrix  # from the crop to the photo
    outline: Outline
    evidence: Mapping[str, Evidence]
    readings: Mapping[str, Reading]

    @cached_property
    def upright(self) -> Upright:
        matrix = self.outline.window().matrix(SIZE)
        picture = resample(self.crop, np.linalg.inv(self.matrix) @ matrix, (SIZE, SIZE))
        return Upright(picture, self.outline.mask(matrix, (SIZE, SIZE)), matrix)

    @cached_property
    def fields(self) -> dict[str, np.ndarray]:
        """On the upright tongue: positive inside each mark, and crossing zero at its edge."""
        picture, mask, _ = self.upright
        logits = self.run(marker_input(picture, mask, guiding_cells(self.evidence)))[0]
        cracks, dots = (list(MARKS).index(name) for name in ("fissures", "spots"))
        logits[dots] = np.minimum(logits[dots], -logits[cracks] - 1)  # a crack's red floor is no row of dots
        stated = {name: reading.stated for name, reading in self.readings.items()}
        return {
            name: _field(each, mask, *SHAPES[name], stated.get(name)) for name, each in zip(MARKS, logits, strict=True)
        }

    def marks(self) -> dict[str, Mark]:
        to_upright = np.linalg.inv(self.upright.matrix) @ self.matrix
        marks = {}
        for name, values in self.fields.items():
            mask = (sample(values, to_upright, self.mask.shape[::-1], outside=-1) > 0) & self.mask
            count = cv2.connectedComponents((values > 0).view(np.uint8))[0] - 1 if mask.any() else 0
            marks[name] = Mark(mask, count, round(float(np.count_nonzero(mask) / np.count_nonzero(self.mask)), 4))
        return marks


def guiding_cells(evidence: Mapping[str, Evidence]) -> np.ndarray:
    """Per mark, the classifier's evidence for its feature's second class against the first."""
    return np.concatenate([np.diff(evidence[each].cell_logits(each), axis=0) for each in MARKS.values()])


def marker_input(picture: np.ndarray, mask: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """From an upright tongue, its outline, and the classifier's cells of evidence per mark, to one array of bytes."""
    guides = [5 * depth(mask), *(cv2.resize(cells, mask.shape) / EVIDENCE_SCALE for cells in evidence)]
    return np.dstack([picture, (127.5 + 127.5 * np.tanh(np.dstack(guides))).astype(np.uint8)])


def _field(logits: np.ndarray, tongue: np.ndarray, blur: float, least_area: int, stated: str | None) -> np.ndarray:
    """The marker is surer of how much there is than of each pixel, so that many of the likeliest pixels are taken."""
    area = max(round(float((0.5 + 0.5 * np.tanh(logits[tongue] / 2)).sum())), 2 * least_area * (stated == "present"))
    if stated == "absent" or area < least_area:
        return np.full_like(logits, -1)
    even = cv2.GaussianBlur(logits, (0, 0), blur)
    inside = even[tongue]
    rank = max(0, len(inside) - area)
    values = np.where(tongue, even - np.partition(inside, rank)[rank], -1).clip(-1, 1)
    _, pieces, statistics, _ = cv2.connectedComponentsWithStats((values > 0).view(np.uint8))
    sizes = statistics[1:, cv2.CC_STAT_AREA]
    least = min(least_area, sizes.max(initial=0)) if stated == "present" else least_area
    return np.where(np.append(True, sizes >= least)[np.asarray(pieces, np.int32)], values, -1)
