"""Photos and what is known of their outlines, held in memory for the segmenter."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
import torch

from tongue_demo.data.dataset import Sample
from tongue_demo.networks.parts import MaskNetwork
from tongue_demo.networks.torch_runtime import as_batch
from tongue_demo.photo.geometry import Window, bounds, resample, sample
from tongue_demo.photo.masks import BACKGROUND, TONGUE, UNKNOWN
from tongue_demo.photo.reading import read_photo
from tongue_demo.pipeline.faces import find_faces, landmark_file
from tongue_demo.pipeline.segment import Segmenter
from tongue_demo.training.augment.selfies import OutlinedPhoto, oval

LONGEST_SIDE = 640
FACE_SOURCES = ("faces", "portraits")
LOOK_ALIKES = "look-alikes"  # stands for their source


def load_outlined_photo(item: Sample) -> OutlinedPhoto:
    with item.named_in_errors():
        picture = read_photo(item.image).overview(LONGEST_SIDE)
    size = np.array(picture.shape[1::-1])
    mask = item.mask((picture.shape[1], picture.shape[0]))
    if mask is None:
        mask = np.full(picture.shape[:2], UNKNOWN if item.has_tongue and not item.box else BACKGROUND, np.uint8)
    if item.box and not item.mask_file:  # its middle is tongue, and what lies outside it is not
        centre, extent = np.reshape(item.box, (2, 2)) * size
        left, top, right, bottom = bounds(centre + np.outer((-0.55, 0.55), extent), (size[0], size[1]))
        mask[top:bottom, left:right] = UNKNOWN
        mask[oval(mask.shape, centre + (0, 0.1 * extent[1]), 0.22 * extent, 1) > 0] = TONGUE
        return OutlinedPhoto(picture, mask, True, centre, extent)
    if item.has_tongue:
        return OutlinedPhoto(picture, mask, True, *_centre_and_extent(mask))
    for face in find_faces(picture, landmark_file()) if item.source in FACE_SOURCES else []:
        left, right, _ = face.mouth
        centre = (left + right) / 2 if face.landmarks is None else face.landmarks[[62, 66]].mean(0)
        return OutlinedPhoto(
            picture,
            mask,
            False,
            centre,
            np.linalg.norm(right - left) * np.array([1, 0.5]),
            0,
            face.landmarks,
            is_face=True,
        )
    return OutlinedPhoto(picture, mask, False, size * (0.5, 0.55), size * (0.42, 0.25))


def look_alikes(photos: Sequence[OutlinedPhoto], segmenter: Segmenter) -> list[OutlinedPhoto]:
    """Photos without a tongue, centred on whatever `segmenter` would look at closely; the worst, repeatedly."""
    found = []
    for each in photos:
        photo = read_photo(each.picture)
        for size in (segmenter.size * 5 // 8, segmenter.size):
            for hint in segmenter.outlines(photo, Window.whole(photo.size), size, faint=True)[:2]:
                if hint.extent.min() > 12:
                    centred = replace(each, centre=hint.points.mean(0), extent=hint.extent, angle=hint.angle)
                    found += [centred] * (1 + round(3 * hint.confidence))
    return found


def complete_outlines(
    photos: Sequence[OutlinedPhoto], network: MaskNetwork, size: int, device: torch.device
) -> list[OutlinedPhoto]:
    """Fill in unknown pixels wherever a first network is sure of them."""

    def complete(photo: OutlinedPhoto) -> OutlinedPhoto:
        if not (photo.mask == UNKNOWN).any():
            return photo
        matrix = photo.window(photo.extent.max() * 1.3).matrix(size)
        batch = as_batch(resample(photo.picture, matrix, (size, size))[None], device)
        with torch.no_grad():
            both = network(torch.cat([batch, batch.flip(-1)])).logits[:, -1].float().cpu()
        logits = (both[0] + both[1].flip(-1)).numpy() / 2
        guess = sample(logits, np.linalg.inv(matrix), (photo.mask.shape[1], photo.mask.shape[0]), outside=-9)
        if (guess > 2).mean() < 0.02:
            return photo
        # A dark coating can look like a gap, so nothing well inside the outline's hull becomes background.
        hull = cv2.convexHull(cv2.findNonZero((guess > 0).view(np.uint8)))
        inside = cv2.erode(cv2.fillConvexPoly(np.zeros_like(photo.mask), hull, (1,)), np.ones((9, 9), np.uint8))
        filled = np.select([guess > 1.5, (guess < -1.5) & (inside == 0)], [TONGUE, BACKGROUND], UNKNOWN)
        mask = np.where(photo.mask == UNKNOWN, filled, photo.mask).astype(np.uint8)
        centre, extent = _centre_and_extent(mask)
        return replace(photo, mask=mask, centre=centre, extent=extent)

    return [complete(photo) for photo in photos]


def _centre_and_extent(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    known = (mask == TONGUE).view(np.uint8)
    left, top, width, height = cv2.boundingRect(known if known.any() else np.ones_like(mask))
    return np.array([left + width / 2, top + height / 2]), np.array([width, height], float)
