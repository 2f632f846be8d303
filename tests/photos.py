"""Photos for the tests: the synthetic examples, and samples that come with our dependencies."""

import io
import struct
from pathlib import Path

import matplotlib.cbook
import numpy as np
from PIL import Image, ImageCms, ImageFilter
from sklearn.datasets import load_sample_image

import tongue_demo

ROOT = Path(__file__).parent.parent


def example(name):
    return next((ROOT / "examples").glob(f"synthetic-?-{name}.jpg"))


def picture(name="fissures"):
    return Image.open(example(name)).convert("RGB")


def encoded(image, file_format, **options):
    buffer = io.BytesIO()
    image.save(buffer, file_format, **options)
    return buffer.getvalue()


def flower():
    return Image.fromarray(load_sample_image("flower.jpg"))


def face():
    return Image.open(matplotlib.cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)).convert("RGB")


def selfie():
    """The face with a tongue of about 55 pixels, centred on (265, 290)."""
    result = tongue_demo.analyze(example("red"))
    alpha = Image.fromarray(result.mask).convert("L").resize((72, 72)).filter(ImageFilter.GaussianBlur(0.7))
    portrait = face()
    portrait.paste(Image.fromarray(result.crop).resize((72, 72)), (229, 254), alpha)
    return portrait


def in_display_p3(image):
    """The same colours as Display P3 values, and that profile: sRGB's with P3's primaries."""
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
    profile = bytearray(srgb.tobytes())
    for tag, xyz in {
        b"rXYZ": (0.5151, 0.2412, -0.001),
        b"gXYZ": (0.292, 0.6922, 0.0419),
        b"bXYZ": (0.1571, 0.0666, 0.7841),
    }.items():
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(value * 65536) for value in xyz))
    return ImageCms.profileToProfile(image, srgb, io.BytesIO(profile)), bytes(profile)


def gap(one, other):
    """The mean, over features, of the largest difference in a class's probability."""
    pairs = zip(one.readings.values(), other.readings.values(), strict=True)
    return np.mean(
        [max(abs(a.probabilities[name] - b.probabilities[name]) for name in a.probabilities) for a, b in pairs]
    )


def with_location(image, **options):
    exif = Image.Exif()
    exif.get_ifd(0x8825)[2] = (51.0, 30.0, 0.0)
    exif[0x013B] = "A Patient's Name"
    return encoded(image, "JPEG", quality=95, exif=exif, **options)


def at_arms_length(name="fissures"):
    """Twelve megapixels, of which the tongue spans a ninth of the longer side."""
    photo = Image.new("RGB", (3000, 4000), (165, 105, 85))
    photo.paste(picture(name), (1300, 2100))
    return photo
