"""The one place that decodes a file, and names the cause when it cannot."""

import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pillow_heif
import simplejpeg
from PIL import ExifTags, Image, UnidentifiedImageError

from tongue_demo.errors import UnreadablePhoto
from tongue_demo.photo.limits import (
    FORMATS,
    MAX_JPEG_PIXELS,
    MAX_PIXELS,
    check_length,
    check_size,
    too_many_pixels,
)

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow's own guard would stop a 200 MP JPEG before it can be reduced.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_JPEG_PIXELS)

# What Pillow and its plugins raise for a damaged file.
DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, IndexError, TypeError)
DECODER_BYTES_PER_PIXEL = 12
END_OF_JPEG = b"\xff\xd9"
# The header of a JPEG scan: its components, first and last coefficient, and the bits that it still leaves out.
SCAN = re.compile(rb"\xff\xda\x00[\x08-\x0e]([\x01-\x04])")


def file_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise UnreadablePhoto("not_a_file")
        check_length(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise UnreadablePhoto("cannot_open", {"reason": error.strerror}) from error


def open_image(encoded: bytes) -> Image.Image:
    """With its header read and its size checked, but no pixel decoded."""
    with decoding():
        image = Image.open(io.BytesIO(encoded), formats=FORMATS)
        check_size(image.size, image.format)
        if image.format == "PNG":  # finds a cut-off one without decoding it
            Image.open(io.BytesIO(encoded)).verify()
        if image.format == "AVIF":  # Pillow keeps its code points to itself
            image.info["nclx_profile"] = pillow_heif.open_heif(encoded).info.get("nclx_profile")
        tags = image.getexif() if image.format == "TIFF" else {}
    # A raw file is a TIFF whose first picture is only a small preview.
    if ExifTags.Base.DNGVersion in tags or tags.get(ExifTags.Base.NewSubfileType) == 1:
        raise UnreadablePhoto("raw")
    return image


def decode_jpeg(encoded: bytes, reduction: int) -> Image.Image:
    """At 1/`reduction` of its size. A file that lacks nothing but its end marker is whole."""
    image = open_image(encoded)
    with decoding(image.size):
        try:
            return _reduced(image, reduction)
        except OSError:
            ended = encoded.removesuffix(END_OF_JPEG[:1]) + END_OF_JPEG
            # Given an end marker, Pillow would fill missing pixels with grey. This decoder raises instead.
            simplejpeg.decode_jpeg(ended, "GRAY", min_factor=8, min_height=1, min_width=1, strict=True)
            if image.info.get("progressive") and not _has_every_scan(ended, len(image.getbands())):
                raise
            return _reduced(open_image(ended), reduction)


def decode_16_bits(encoded: bytes) -> np.ndarray:
    """Of a HEIC, upright."""
    return np.asarray(pillow_heif.open_heif(encoded, convert_hdr_to_8bit=False))


@contextmanager
def decoding(size: tuple[int, int] | None = None) -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError as error:
        raise UnreadablePhoto("not_a_photo") from error
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise too_many_pixels() from error
    except MemoryError as error:
        raise UnreadablePhoto("out_of_memory") from error
    except DAMAGE as error:
        # The codecs report a failed allocation in the words that they use for a broken file.
        has_room = _can_allocate(DECODER_BYTES_PER_PIXEL * (math.prod(size) if size else MAX_PIXELS))
        raise UnreadablePhoto("damaged" if has_room else "out_of_memory") from error


def _can_allocate(length: int) -> bool:
    try:
        np.empty(length, np.uint8)
    except MemoryError:
        return False
    return True


def _reduced(image: Image.Image, reduction: int) -> Image.Image:
    image.draft(None, (image.width // reduction, image.height // reduction))
    image.load()
    return image


def _has_every_scan(jpeg: bytes, bands: int) -> bool:
    """A progressive file that is cut between two scans decodes without complaint, into a coarser picture."""
    finished = 0
    for scan in SCAN.finditer(jpeg, jpeg.rfind(b"\xff\xc2\x00")):
        components = scan[1][0]
        first, last, bits = jpeg[scan.end() + 2 * components :][:3]
        finished += components * (last - first + 1) * (bits % 16 == 0)
    return finished >= 64 * bands
