"""Finding the tongue: cheap guesses first, and each guess confirmed by a close, upright second look."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tongue_demo.errors import NoTongueFound
from tongue_demo.photo.geometry import Window, apply, pitch
from tongue_demo.photo.reading import Photo
from tongue_demo.pipeline.faces import find_faces
from tongue_demo.pipeline.outline import Outline
from tongue_demo.pipeline.segment import Segmenter

CLOSE_MARGIN = 1.35
WIDE_MARGIN = 2.0
CONFIRMED = 0.85  # least confidence of the close look
LIP_SHAPE, CONFIRMED_IF_LIP_SHAPED = 0.65, 0.96  # length to width under which a lower lip is easily mistaken
BEYOND_DOUBT = 0.97
LEAST_PIXELS = 14
MOST_LOOKS = 4
PLAIN_TO_SEE = 0.2  # a tongue this large, as a share of the frame, ends the search at once
FACE_PICTURE = 640
FACE_ANGLES = (0, 90, -90, 180, 35, -35)  # dlib finds only faces that are nearly upright


@dataclass(frozen=True)
class Sighting:
    outline: Outline
    route: str  # "whole_frame", "landmarks" or "face_box"
    landmarks: np.ndarray | None = None


def find_tongues(photo: Photo, segmenter: Segmenter, landmark_file: Path | None) -> list[Sighting]:
    """Every tongue seen, largest first; never none."""
    frame = Window.whole(photo.size)
    coarse_size, fine_size = (32 * max(2, round(segmenter.size * share / 32)) for share in (5 / 8, 11 / 8))
    found: list[Sighting] = []

    def look(window: Window, size: int, route: str, landmarks: np.ndarray | None = None) -> None:
        for hint in segmenter.outlines(photo, window, size, faint=not found):
            if any(each.outline.covers(hint) or hint.area < 0.03 * each.outline.area for each in found):
                continue
            outline = _confirm(photo, segmenter, hint, CLOSE_MARGIN, segmenter.size)
            # A coarse or odd tongue is plainer with the mouth around it.
            if not outline and (outline := _confirm(photo, segmenter, hint, WIDE_MARGIN, coarse_size)):
                outline = _confirm(photo, segmenter, outline, CLOSE_MARGIN, segmenter.size) or outline
            if outline and not any(each.outline.covers(outline) or outline.covers(each.outline) for each in found):
                found.append(Sighting(outline, route, landmarks))

    look(frame, coarse_size, "whole_frame")
    if not any(each.outline.extent.max() > PLAIN_TO_SEE * frame.side for each in found):
        look(frame, fine_size, "whole_frame")
    if not found:  # a tongue that overflows the frame shows only with some margin around it
        look(replace(frame, side=frame.side * CLOSE_MARGIN), segmenter.size, "whole_frame")
    if not found:
        for window, landmarks in _mouths(photo, frame, landmark_file):
            for size in (coarse_size, segmenter.size):
                look(window, size, "face_box" if landmarks is None else "landmarks", landmarks)
    if not found:
        raise NoTongueFound("no_tongue")
    return sorted(found, key=lambda each: -each.outline.area)


def _confirm(photo: Photo, segmenter: Segmenter, outline: Outline, margin: float, size: int) -> Outline | None:
    """Close in on `outline` until it stays where it is, so that the result hardly depends on the first guess."""
    for _ in range(MOST_LOOKS):
        window = outline.window(margin)
        seen = segmenter.outlines(photo, window, size)
        if not seen:
            return None
        outline = seen[0]
        if _agree(window, outline.window(margin)):
            break
    width, length = outline.extent
    needed = CONFIRMED_IF_LIP_SHAPED if length < LIP_SHAPE * width else CONFIRMED
    if outline.confidence < needed or max(width, length) < LEAST_PIXELS:
        return None
    if outline.confidence >= BEYOND_DOUBT:
        return outline
    # Closing in seeks out the one view in which a look-alike convinces. A tongue convinces in the mirror too.
    mirrored = segmenter.outlines(photo, outline.window(margin), size, mirrored=True)
    return outline if any(each.confidence >= CONFIRMED for each in mirrored[:1]) else None


def _agree(one: Window, other: Window) -> bool:
    return (
        math.dist((one.x, one.y), (other.x, other.y)) < 0.06 * one.side
        and 0.87 < other.side / one.side < 1.12
        and math.cos(one.angle - other.angle) > math.cos(0.25)
    )


def _mouths(photo: Photo, frame: Window, landmark_file: Path | None) -> Iterator[tuple[Window, np.ndarray | None]]:
    """The paper's region of each face, at the first angle where dlib finds any."""
    size = min(FACE_PICTURE, max(photo.size))  # enlarging would only find faces too small to read
    for angle in map(math.radians, FACE_ANGLES):
        matrix = replace(frame, angle=angle).matrix(size)
        faces = find_faces(photo.cut(matrix, (size, size)), landmark_file)
        for face in faces[:6]:
            region = face.window()
            x, y = apply(matrix, np.array([region.x, region.y]))
            landmarks = None if face.landmarks is None else apply(matrix, face.landmarks)
            yield Window(x, y, region.side * pitch(matrix), angle), landmarks
        if faces:
            return
