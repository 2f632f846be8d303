"""A photo as the pipeline sees it: upright, sRGB, 8-bit, without metadata, and from no more pixels than needed."""

import math
import os
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from tongue_demo.errors import UnreadablePhoto
from tongue_demo.photo.color import as_rgb, from_deep_pq, is_deep_pq, to_srgb
from tongue_demo.photo.decoding import decode_16_bits, decode_jpeg, decoding, file_bytes, open_image
from tongue_demo.photo.geometry import Matrix, box_matrix, pitch, resample, sample, scale
from tongue_demo.photo.limits import JPEGS, check_length, check_size

PhotoSource = str | os.PathLike[str] | bytes | Image.Image | np.ndarray

FIRST_DECODE = 960  # least pixels along the longer side; enough for any close-up
MOST_DECODED = 16_000_000  # a small tongue is decoded again at a finer scale, up to this many pixels
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
SIDEWAYS = [UPRIGHT[orientation] for orientation in (5, 6, 7, 8)]


class Photo:
    """An upright photo. `size` and all coordinates are in its full-size pixels, whatever has been decoded."""

    def __init__(self, image: Image.Image, encoded: bytes | None = None) -> None:
        self._jpeg = encoded if image.format in JPEGS else None
        with decoding(image.size):
            if encoded and is_deep_pq(image):
                image = from_deep_pq(decode_16_bits(encoded), image.info["nclx_profile"])
            if not self._jpeg:
                image.load()  # this may turn a TIFF, so it comes before the size and the orientation
                self._full = as_rgb(image)
        self._turn = UPRIGHT.get(_orientation(image))
        self.size = image.size[::-1] if self._turn in SIDEWAYS else image.size
        self._to_srgb = to_srgb(image)
        self._decode(max(self.size) / FIRST_DECODE)

    def cut(self, matrix: Matrix, size: tuple[int, int]) -> np.ndarray:
        """The sRGB picture of `size` that `matrix` lays on the photo; black beyond its edge."""
        if self._reduction_for(pitch(matrix)) < self.reduction:
            self._decode(pitch(matrix))
        picture = resample(self._pixels, scale(1 / self.reduction) @ matrix, size)
        return np.array(self._to_srgb(Image.fromarray(picture))) if self._to_srgb else picture

    def covers(self, matrix: Matrix, size: tuple[int, int]) -> np.ndarray:
        """Which pixels of that cut lie on the photo."""
        to_unit = scale(1 / self.size[0], 1 / self.size[1]) @ matrix
        return sample(np.ones((1, 1), np.uint8), to_unit, size, nearest=True).view(bool)

    def overview(self, longest: int) -> np.ndarray:
        """The whole photo, at most `longest` pixels each way."""
        size = fitted(self.size, longest)
        return self.cut(box_matrix((0, 0, *self.size), size), size)

    def _reduction_for(self, wanted_pitch: float) -> int:
        """One of the scales that a JPEG decoder offers."""
        allowed = [n for n in (1, 2, 4, 8) if math.prod(self.size) / n**2 <= MOST_DECODED]
        return max(n for n in allowed if n <= max(wanted_pitch * 1.01, allowed[0]))

    def _decode(self, wanted_pitch: float) -> None:
        self.reduction = self._reduction_for(wanted_pitch)
        with decoding(self.size):
            image = as_rgb(decode_jpeg(self._jpeg, self.reduction)) if self._jpeg else self._full.reduce(self.reduction)
            self._pixels = np.asarray(image if self._turn is None else image.transpose(self._turn))


def fitted(size: tuple[int, int], longest: int) -> tuple[int, int]:
    factor = min(1, longest / max(size))
    return max(1, round(size[0] * factor)), max(1, round(size[1] * factor))


def read_photo(source: PhotoSource | Photo) -> Photo:
    if isinstance(source, Photo):
        return source
    if isinstance(source, np.ndarray):
        return Photo(_from_array(source))
    if isinstance(source, Image.Image):
        check_size(source.size, source.format)
        return Photo(source)
    if isinstance(source, str | os.PathLike):
        source = file_bytes(Path(source))
    if not isinstance(source, bytes | bytearray | memoryview):
        raise UnreadablePhoto("wrong_type", {"type": type(source).__name__})
    check_length(len(source))
    encoded = bytes(source)
    return Photo(open_image(encoded), encoded)


def _from_array(array: np.ndarray) -> Image.Image:
    if array.dtype != np.uint8 or array.ndim != 3 or array.shape[2] != 3:
        raise UnreadablePhoto("wrong_array", {"dtype": str(array.dtype), "shape": str(array.shape)})
    check_size((array.shape[1], array.shape[0]))
    return Image.fromarray(array)


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # broken EXIF fails in many ways, and the segmenter finds which way is up without it
        return 1
