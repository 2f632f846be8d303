"""Finding the tongue: cheap guesses first, and each guess confirmed by a close, upright second look."""

import functools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from tongue_demo.errors import NoTongueFound, PhotoError
from tongue_demo.photo.geometry import Window, apply, pitch, scale, shift
from tongue_demo.photo.reading import Photo
from tongue_demo.pipeline.faces import find_faces
from tongue_demo.pipeline.outline import Outline, regions
from tongue_demo.pipeline.segment import Segmenter

CLOSE_MARGIN = 1.35
WIDE_MARGIN = 2.0
CONFIRMED = 0.85  # least confidence of the close look
LIP_SHAPE, CONFIRMED_IF_LIP_SHAPED = 0.65, 0.96  # length to width under which a lower lip is easily mistaken
BEYOND_DOUBT = 0.97
LEAST_PIXELS = 14
MOST_LOOKS = 4
PLAIN_TO_SEE = 0.2  # a tongue this large, as a share of the frame, ends the search at once
FACE_PICTURE, PAPERS_FACE_PICTURE = 512, 960
LARGEST_FIELD = 2048
FACE_ANGLES = (0, 90, -90, 180, 35, -35)  # dlib finds only faces that are nearly upright


@dataclass(frozen=True)
class Sighting:
    outline: Outline
    route: str  # "whole_frame", "landmarks", "face_box" or "given"
    landmarks: np.ndarray | None = None


def find_tongues(photo: Photo, segmenter: Segmenter, landmark_file: Path | None) -> list[Sighting]:
    """Every tongue seen, largest first."""
    search, frame = _Search(photo, segmenter), Window.whole(photo.size)
    search.look(frame, search.coarse_size, "whole_frame")
    if not any(each.outline.extent.max() > PLAIN_TO_SEE * frame.side for each in search.found):
        search.look(frame, search.fine_size, "whole_frame")
    if not search.found:  # a tongue that overflows the frame shows only with some margin around it
        search.look(replace(frame, side=frame.side * CLOSE_MARGIN), segmenter.size, "whole_frame")
    if not search.found:
        search.look_at(_mouths(photo, landmark_file, FACE_ANGLES, FACE_PICTURE))
    return search.found


def find_by_landmarks(photo: Photo, segmenter: Segmenter, landmark_file: Path | None) -> list[Sighting]:
    """The region step of Li et al. and no other: an upright face, and the box around its mouth."""
    if not landmark_file:
        raise PhotoError("no_landmarks")
    search, mouths = _Search(photo, segmenter), list(_mouths(photo, landmark_file, [0], PAPERS_FACE_PICTURE))
    search.look_at(mouths)
    # dlib sometimes sees a face in the pattern on a tongue, which then outgrows that face's mouth.
    if all(any(each.outline.extent.max() > window.side for each in search.found) for window, _ in mouths):
        raise NoTongueFound("no_face")
    return search.found


def given_outline(photo: Photo, segmenter: Segmenter, mask: np.ndarray) -> Sighting:
    """The mask as it is, less any specks. The segmenter only says which way it points."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    step = math.ceil(max(width, height, 1) / LARGEST_FIELD)
    parts = regions(np.pad(mask[top : top + height : step, left : left + width : step], 1))
    if not parts or min(width, height) < LEAST_PIXELS:
        raise NoTongueFound("empty_mask")
    inside = np.any([part for part in parts if part.sum() > 0.1 * parts[0].sum()], 0)
    outline = Outline(
        np.where(inside, 1, -1).astype(np.float32), shift(left, top) @ scale(step) @ shift(-1, -1), 0, 0, 1
    )
    for _ in range(2):  # the second look is upright, where the segmenter is most exact
        for seen in segmenter.outlines(photo, outline.window(CLOSE_MARGIN), segmenter.size)[:1]:
            outline = replace(outline, angle=seen.angle, mouth_angle=seen.mouth_angle)
    return Sighting(outline, "given")


class _Search:
    def __init__(self, photo: Photo, segmenter: Segmenter) -> None:
        self.photo, self.segmenter = photo, segmenter
        self.coarse_size, self.fine_size = (
            32 * max(2, round(segmenter.size * share / 32)) for share in (5 / 8, 11 / 8)
        )
        self.found: list[Sighting] = []
        self.rejected: list[Window] = []

    def look(self, window: Window, size: int, route: str, landmarks: np.ndarray | None = None) -> None:
        for hint in self.segmenter.outlines(self.photo, window, size, faint=not self.found):
            if any(each.outline.covers(hint) or hint.area < 0.03 * each.outline.area for each in self.found):
                continue
            if any(_agree(each, hint.window()) for each in self.rejected):
                continue
            outline = self._closer(hint)
            if not outline:
                self.rejected.append(hint.window())
            elif not any(each.outline.covers(outline) or outline.covers(each.outline) for each in self.found):
                self.found.append(Sighting(outline, route, landmarks))
        self.found.sort(key=lambda each: -each.outline.area)

    def look_at(self, mouths: Iterable[tuple[Window, np.ndarray | None]]) -> None:
        for window, landmarks in mouths:
            for size in (self.coarse_size, self.segmenter.size):
                self.look(window, size, "face_box" if landmarks is None else "landmarks", landmarks)

    def _closer(self, hint: Outline) -> Outline | None:
        confirm = functools.partial(_confirm, self.photo, self.segmenter)
        outline = confirm(hint, CLOSE_MARGIN, self.segmenter.size)
        # A coarse or odd tongue is plainer with the mouth around it.
        if not outline and (outline := confirm(hint, WIDE_MARGIN, self.coarse_size)):
            return confirm(outline, CLOSE_MARGIN, self.segmenter.size) or outline
        return outline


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


def _mouths(
    photo: Photo, landmark_file: Path | None, angles: Iterable[int], longest: int
) -> Iterator[tuple[Window, np.ndarray | None]]:
    """The paper's region of each face, at the first angle where dlib finds any."""
    size = min(longest, max(photo.size))  # enlarging would only find faces too small to read
    for angle in map(math.radians, angles):
        matrix = replace(Window.whole(photo.size), angle=angle).matrix(size)
        faces = find_faces(photo.cut(matrix, (size, size)), landmark_file)
        for face in faces[:6]:
            region = face.window()
            x, y = apply(matrix, np.array([region.x, region.y]))
            landmarks = None if face.landmarks is None else apply(matrix, face.landmarks)
            yield Window(x, y, region.side * pitch(matrix), angle), landmarks
        if faces:
            return
