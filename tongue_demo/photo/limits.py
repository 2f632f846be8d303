"""What counts as a photo, and how large it may be."""

import math

from tongue_demo.errors import UnreadablePhoto

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF")
JPEGS = ("JPEG", "MPO")
SUFFIXES = {
    f".{each}"
    for each in (
        "jpg",
        "jpeg",
        "jfif",
        "mpo",
        "heic",
        "heif",
        "hif",
        "avif",
        "webp",
        "png",
        "tif",
        "tiff",
        "bmp",
        "gif",
    )
}
# Photos that cannot be read, as against files that are no photos.
UNSUPPORTED_SUFFIXES = {
    f".{each}" for each in ["jxl", "jp2", "psd", "dng", "cr2", "cr3", "nef", "arw", "raf", "orf", "rw2", "pef", "srw"]
}

MAX_BYTES = 100_000_000
MAX_UPLOAD_BYTES = 50_000_000  # on the page
MAX_JPEG_PIXELS = 210_000_000  # only JPEG can be decoded at a reduced scale
MAX_PIXELS = 65_000_000
MIN_SIDE = 32


def check_length(length: int) -> None:
    if not length:
        raise UnreadablePhoto("empty")
    if length > MAX_BYTES:
        raise UnreadablePhoto("too_many_bytes", {"limit": MAX_BYTES // 10**6})


def check_size(size: tuple[int, int], file_format: str | None = None) -> None:
    if math.prod(size) > (MAX_JPEG_PIXELS if file_format in JPEGS else MAX_PIXELS):
        raise too_many_pixels()
    if min(size) < MIN_SIDE:
        raise UnreadablePhoto("too_few_pixels", {"width": size[0], "height": size[1], "limit": MIN_SIDE})


def too_many_pixels() -> UnreadablePhoto:
    return UnreadablePhoto("too_many_pixels", {"jpeg": MAX_JPEG_PIXELS // 10**6, "other": MAX_PIXELS // 10**6})
