"""The one place that decodes: upright, sRGB, 8-bit, without metadata, and from no more pixels than needed."""

import functools
import io
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from tongue_demo.errors import UnreadablePhoto
from tongue_demo.photo.geometry import Matrix, box_matrix, pitch, resample, sample, scale
from tongue_demo.photo.limits import FORMATS, MAX_BYTES, MAX_JPEG_PIXELS, MAX_PIXELS, MIN_SIDE

PhotoSource = str | os.PathLike[str] | bytes | Image.Image | np.ndarray

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow's own guard would stop a 200 MP JPEG before it can be reduced.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_JPEG_PIXELS)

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
JPEGS = ("JPEG", "MPO")
SRGB = ImageCms.createProfile("sRGB")
# What Pillow and its plugins raise for a damaged file.
DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, IndexError, TypeError)


class Photo:
    """An upright photo. `size` and all coordinates are in its full-size pixels, whatever has been decoded."""

    def __init__(self, image: Image.Image, encoded: bytes | None = None) -> None:
        self._jpeg = encoded if image.format in JPEGS else None
        with _decoding():
            if not self._jpeg:
                image.load()  # this may turn a TIFF, so it comes before the size and the orientation
                self._full = _as_rgb(image)
        self._turn = UPRIGHT.get(_orientation(image))
        self.size = image.size[::-1] if self._turn in SIDEWAYS else image.size
        profile = image.info.get("icc_profile")
        self._to_srgb = _transform(profile, "RGB") if profile else None
        self._decode(max(self.size) / FIRST_DECODE)

    def cut(self, matrix: Matrix, size: tuple[int, int]) -> np.ndarray:
        """The sRGB picture of `size` that `matrix` lays on the photo; black beyond its edge."""
        if self._reduction_for(pitch(matrix)) < self.reduction:
            self._decode(pitch(matrix))
        picture = resample(self._pixels, scale(1 / self.reduction) @ matrix, size)
        return np.array(self._to_srgb.apply(Image.fromarray(picture))) if self._to_srgb else picture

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
        if self._jpeg:
            image = _open(self._jpeg)
            image.draft(None, (image.width // self.reduction, image.height // self.reduction))
            with _decoding():
                image.load()
            image = _as_rgb(image)
        else:
            image = self._full.reduce(self.reduction)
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
        _check_size(source.size, source.format)
        return Photo(source)
    if isinstance(source, str | os.PathLike):
        source = _file_bytes(Path(source))
    if not isinstance(source, bytes | bytearray | memoryview):
        raise UnreadablePhoto("wrong_type", {"type": type(source).__name__})
    _check_length(len(source))
    encoded = bytes(source)
    with _decoding():
        _open(encoded).verify()  # finds a cut-off PNG without decoding it
    return Photo(_open(encoded), encoded)


def _file_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise UnreadablePhoto("not_a_file")
        _check_length(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise UnreadablePhoto("cannot_open", {"reason": error.strerror}) from error


def _open(encoded: bytes) -> Image.Image:
    with _decoding():
        image = Image.open(io.BytesIO(encoded), formats=FORMATS)
    _check_size(image.size, image.format)
    return image


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError as error:
        raise UnreadablePhoto("not_a_photo") from error
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise _too_many_pixels() from error
    except DAMAGE as error:
        raise UnreadablePhoto("damaged") from error


def _from_array(array: np.ndarray) -> Image.Image:
    if array.dtype != np.uint8 or array.ndim != 3 or array.shape[2] != 3:
        raise UnreadablePhoto("wrong_array", {"dtype": str(array.dtype), "shape": str(array.shape)})
    _check_size((array.shape[1], array.shape[0]))
    return Image.fromarray(array)


def _check_length(length: int) -> None:
    if not length:
        raise UnreadablePhoto("empty")
    if length > MAX_BYTES:
        raise UnreadablePhoto("too_many_bytes", {"limit": MAX_BYTES // 10**6})


def _check_size(size: tuple[int, int], file_format: str | None = None) -> None:
    if math.prod(size) > (MAX_JPEG_PIXELS if file_format in JPEGS else MAX_PIXELS):
        raise _too_many_pixels()
    if min(size) < MIN_SIDE:
        raise UnreadablePhoto("too_few_pixels", {"width": size[0], "height": size[1], "limit": MIN_SIDE})


def _too_many_pixels() -> UnreadablePhoto:
    return UnreadablePhoto("too_many_pixels", {"jpeg": MAX_JPEG_PIXELS // 10**6, "other": MAX_PIXELS // 10**6})


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # broken EXIF fails in many ways, and the segmenter finds which way is up without it
        return 1


def _as_rgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):  # 16-bit grey, which convert() would clip
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode in ("CMYK", "L") and profile and (transform := _transform(profile, image.mode)):
        return transform.apply(image)
    if image.has_transparency_data:
        rgba, flat = image.convert("RGBA"), Image.new("RGB", image.size)
        flat.paste(rgba, mask=rgba)
        return flat
    return image if image.mode == "RGB" else image.convert("RGB")


@functools.lru_cache(16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that is broken or meant for another mode: viewers ignore those too."""
    try:
        return ImageCms.buildTransform(io.BytesIO(profile), SRGB, mode, "RGB", flags=ImageCms.Flags.NOCACHE)
    except ImageCms.PyCMSError:
        return None
