"""GrabCut, the first paper's point of comparison. It needs no weights, only a region that holds a tongue."""

import cv2
import numpy as np

from tongue_demo.errors import NoTongueFound
from tongue_demo.photo.geometry import Window
from tongue_demo.photo.reading import Photo
from tongue_demo.pipeline.outline import Outline, regions

SIZE = 256
BORDER = 16  # pixels that teach it the background
ITERATIONS = 5


def grabcut(photo: Photo, region: Window) -> Outline:
    matrix = region.matrix(SIZE)
    picture = photo.cut(matrix, (SIZE, SIZE))
    states = np.full((SIZE, SIZE), cv2.GC_BGD, np.uint8)
    states[BORDER:-BORDER, BORDER:-BORDER] = cv2.GC_PR_FGD
    states[~photo.covers(matrix, (SIZE, SIZE))] = cv2.GC_BGD
    cv2.setRNGSeed(0)
    background, foreground = np.zeros((2, 1, 65))
    cv2.grabCut(picture, states, (0, 0, 0, 0), background, foreground, ITERATIONS, cv2.GC_INIT_WITH_MASK)
    for tongue in regions(states == cv2.GC_PR_FGD):
        return Outline(np.where(tongue, 1, -1).astype(np.float32), matrix, region.angle, region.angle, confidence=1.0)
    raise NoTongueFound("no_outline")
