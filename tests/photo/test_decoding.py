import io
import re
import struct
import subprocess
import sys
import zlib
from contextlib import suppress

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from photos import encoded, example, gap, in_display_p3, picture
from PIL import Image, ImageOps

from tongue_demo import UnreadablePhoto
from tongue_demo.photo.limits import MAX_BYTES
from tongue_demo.photo.reading import read_photo


def heic(image, **options):
    buffer = io.BytesIO()
    pillow_heif.from_pillow(image).save(buffer, quality=90, enc_params={"preset": "ultrafast"}, **options)
    return buffer.getvalue()


def display_p3(image):
    converted, profile = in_display_p3(image)
    return encoded(converted, "JPEG", quality=95, icc_profile=profile)


def oriented(orientation):
    exif = Image.Exif()
    exif[274] = orientation
    return exif


FORMS = {
    "progressive": lambda image: encoded(image, "JPEG", quality=95, progressive=True),
    "cmyk": lambda image: encoded(image.convert("CMYK"), "JPEG", quality=95),
    "mpo": lambda image: encoded(
        image, "MPO", quality=95, save_all=True, append_images=[image.convert("L").resize((64, 64))]
    ),
    "display p3": display_p3,
    "broken exif": lambda image: encoded(image, "JPEG", quality=95, exif=b"Exif\0\0II*\0\xff\xff\xff\x7fnonsense"),
    "broken profile": lambda image: encoded(image, "JPEG", quality=95, icc_profile=b"nonsense"),
    "heic": heic,
    "avif": lambda image: encoded(image, "AVIF", quality=90, speed=10),
    "webp": lambda image: encoded(image, "WEBP", quality=95),
    "alpha": lambda image: encoded(image.convert("RGBA"), "PNG"),
    "palette": lambda image: encoded(image.quantize(256), "PNG"),
    "16-bit": lambda image: cv2.imencode(".png", np.asarray(image)[..., ::-1].astype(np.uint16) * 257)[1].tobytes(),
    "tiff": lambda image: encoded(image, "TIFF", compression="tiff_lzw"),
    "gif": lambda image: encoded(image, "GIF", save_all=True, append_images=[image.rotate(90).convert("L")]),
    "bmp": lambda image: encoded(image, "BMP"),
}
SMALL = {name: form(picture().resize((96, 64))) for name, form in FORMS.items()}


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_like_the_clean_photo_under_any_name(form, analyzer, clean, tmp_path):
    path = tmp_path / "舌 photo.txt"
    path.write_bytes(FORMS[form](picture()))
    assert gap(analyzer.analyze(path), clean) < 0.04
    assert gap(analyzer.analyze(Image.open(path)), clean) < 0.04


def test_a_profile_is_applied_to_the_pixels():
    image = picture("red")
    assert np.abs(np.asarray(in_display_p3(image)[0], int) - image).mean() > 3
    assert np.abs(read_photo(display_p3(image)).overview(640).astype(int) - image).mean() < 1.2


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_applied_once(file_format, orientation):
    stored = picture().crop((0, 100, 400, 400)).resize((120, 90))
    tagged = stored.copy()
    tagged.getexif()[274] = orientation
    upright = ImageOps.exif_transpose(tagged)
    content = encoded(stored, file_format, exif=oriented(orientation))
    for source in (content, Image.open(io.BytesIO(content))):
        photo = read_photo(source)
        assert photo.size == upright.size
        assert np.abs(photo.overview(120).astype(int) - upright).mean() < 3


def test_a_heic_is_turned_once():
    assert read_photo(heic(picture().resize((120, 90)), exif=oriented(6).tobytes())).size == (90, 120)


def test_sixteen_bit_grey_is_scaled_not_clipped():
    content = cv2.imencode(".png", np.full((40, 40), 100 * 257, np.uint16))[1].tobytes()
    assert (read_photo(content).overview(40) == 100).all()


def test_what_transparency_hides_stays_hidden():
    assert not read_photo(encoded(Image.new("RGBA", (40, 40), (255, 0, 0, 0)), "PNG")).overview(40).any()


def test_the_callers_image_is_left_as_it_was():
    image = Image.open(io.BytesIO(encoded(picture().resize((4000, 4000)), "JPEG")))
    read_photo(image)
    assert image.size == (4000, 4000)


def test_a_200_megapixel_jpeg_is_decoded_small_and_boxed_in_full_size(analyzer, clean):
    huge = cv2.resize(np.asarray(picture())[..., ::-1], (14080, 14080))
    photo = read_photo(cv2.imencode(".jpg", huge)[1].tobytes())
    result = analyzer.analyze(photo)
    assert photo.reduction == 8
    assert np.abs(np.array(result.box) / 22 - clean.box).max() < 6
    assert gap(result, clean) < 0.04


def test_a_small_tongue_in_a_large_photo_is_cut_from_enough_pixels(analyzer, clean):
    canvas = Image.new("RGB", (4000, 3000), (150, 110, 90))
    canvas.paste(picture(), (2500, 1200))
    result = analyzer.analyze(encoded(canvas, "JPEG", quality=95))
    assert max(result.crop.shape) >= 320
    assert gap(result, clean) < 0.04


def png_header(width, height):
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)) + chunk(b"IDAT")
    )


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7 no photo", "not an image"),
        (example("red").read_bytes()[:9000], "truncated"),
        (png_header(9000, 9000), "too many pixels"),
        (png_header(90000, 90000), "too many pixels"),
        (encoded(Image.new("RGB", (1, 500)), "PNG"), "too small"),
        ("no such file.jpg", "not found"),
        (example("red").parent, "not a file"),
        (None, "NoneType"),
        (np.zeros((64, 64, 3)), "float64"),
        (np.zeros((3, 64, 64), np.uint8), "shape"),
        (np.broadcast_to(np.uint8(0), (20000, 20000, 3)), "too many pixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(source, cause):
    with pytest.raises(UnreadablePhoto, match=cause):
        read_photo(source)


def test_too_many_bytes(tmp_path):
    with (tmp_path / "big.jpg").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(UnreadablePhoto, match="100 MB"):
        read_photo(tmp_path / "big.jpg")


@given(st.sampled_from(sorted(set(SMALL) - {"mpo", "gif"})), st.floats(0, 0.9))
@pytest.mark.filterwarnings("ignore")
def test_a_truncated_file_is_never_read(form, share):
    with pytest.raises(UnreadablePhoto):
        read_photo(SMALL[form][: int(len(SMALL[form]) * share)])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("form", FORMS)
@given(st.lists(st.tuples(st.integers(0, 300), st.integers(0, 255)), min_size=1, max_size=6))
def test_damage_gives_a_photo_or_our_error(form, changes):
    content = bytearray(SMALL[form])
    for place, value in changes:
        content[place % len(content)] = value
    with suppress(UnreadablePhoto):
        assert read_photo(bytes(content)).overview(64).shape[2] == 3


@given(st.lists(st.integers(0, 40), max_size=4), st.sampled_from(["uint8", "float32", "int64", "bool"]))
def test_only_rgb_bytes_pass_as_an_array(shape, dtype):
    if dtype == "uint8" and shape[2:] == [3] and min(shape[:2]) >= 32:
        assert read_photo(np.zeros(shape, dtype)).size == (shape[1], shape[0])
    else:
        with pytest.raises(UnreadablePhoto):
            read_photo(np.zeros(shape, dtype))


@pytest.mark.parametrize("form", ["display p3", "progressive", "cmyk"])
def test_a_jpeg_needs_its_pixels_but_not_its_end_marker(form):
    whole = FORMS[form](picture())
    for lost in (1, 2):
        assert (read_photo(whole[:-lost]).overview(640) == read_photo(whole).overview(640)).all()
    last_scan = list(re.finditer(b"\xff\xda", whole))[-1].start()
    # Before Pillow 13, a file that ends before its only scan is not recognised at all.
    for end, message in ((-40, "truncated"), (last_scan, "truncated|its start is damaged")):
        with pytest.raises(UnreadablePhoto, match=message):
            read_photo(whole[:end])


def test_a_raw_file_is_not_read_from_its_preview():
    with pytest.raises(UnreadablePhoto, match="raw file"):
        read_photo(encoded(picture(), "TIFF", tiffinfo={50706: b"\x01\x04\0\0"}))


SHORT_OF_MEMORY = """
import pathlib, resource, sys, psutil
from tongue_demo import UnreadablePhoto
from tongue_demo.photo.reading import read_photo
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 60_000_000,) * 2)
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        read_photo(path)
    except UnreadablePhoto as error:
        print(error.code)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the limit")
def test_too_little_memory_is_not_called_damage(tmp_path):
    large = Image.new("RGB", (6000, 6000), "pink")
    large.save(tmp_path / "a.jpg", progressive=True)
    large.save(tmp_path / "a.png", compress_level=1)
    large.save(tmp_path / "a.webp", method=0)
    assert subprocess.check_output([sys.executable, "-c", SHORT_OF_MEMORY, tmp_path]).split() == [b"out_of_memory"] * 3
