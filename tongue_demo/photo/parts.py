"""A photo that arrives as a small copy, and perhaps one region again from the original's pixels."""

import cv2
import numpy as np

from tongue_demo.photo.geometry import Box, Matrix, box_matrix
from tongue_demo.photo.reading import Photo


class PhotoInParts(Photo):
    """It has the original's size and coordinates, so the pipeline cannot tell the difference."""

    def __init__(self, size: tuple[int, int], parts: list[tuple[Photo, Box]]) -> None:
        """Later parts lie over earlier ones."""
        self.size, self.reduction = size, 1
        self.coarseness = max(size) / max(parts[0][0].size)  # of the copy
        self._parts = [(photo, np.linalg.inv(box_matrix(box, photo.size))) for photo, box in parts]

    def cut(self, matrix: Matrix, size: tuple[int, int]) -> np.ndarray:
        (whole, to_whole), *regions = self._parts
        picture = whole.cut(to_whole @ matrix, size)
        for region, to_region in regions:
            # Its outermost pixels are blended with the black beyond them.
            inside = cv2.erode(region.covers(to_region @ matrix, size).view(np.uint8), np.ones((5, 5), np.uint8))
            cv2.copyTo(region.cut(to_region @ matrix, size), inside, picture)
        return picture
