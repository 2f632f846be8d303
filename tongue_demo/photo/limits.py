"""What counts as a photo, and how large it may be."""

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP")
SUFFIXES = {
    f".{each}"
    for each in ("jpg", "jpeg", "jfif", "mpo", "heic", "heif", "hif", "avif", "webp", "png", "tif", "tiff", "bmp")
}

MAX_BYTES = 100_000_000
MAX_UPLOAD_BYTES = 50_000_000  # on the page
MAX_JPEG_PIXELS = 210_000_000  # only JPEG can be decoded at a reduced scale
MAX_PIXELS = 65_000_000
MIN_SIDE = 32
