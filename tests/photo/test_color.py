import io

import colour
import numpy as np
import pillow_heif
import pytest
from photos import encoded, gap, in_display_p3, picture

from tongue_demo.photo.reading import read_photo


def heic(signal, primaries, transfer):
    """With ten bits and code points, and no profile."""
    buffer = io.BytesIO()
    pillow_heif.from_bytes("RGB;16", signal.shape[1::-1], (signal * 65535).round().astype("<u2").tobytes()).save(
        buffer,
        quality=95,
        enc_params={"preset": "ultrafast"},
        color_primaries=primaries,
        transfer_characteristics=transfer,
        matrix_coefficients=6,
        full_range_flag=1,
    )
    return buffer.getvalue()


def bt2020(image):
    return colour.RGB_to_RGB(np.asarray(image) / 255, "sRGB", "ITU-R BT.2020", apply_cctf_decoding=True).clip(0)


def p3_avif(image):
    converted = in_display_p3(image)[0]
    converted.info.clear()
    plain = encoded(converted, "AVIF", quality=95, speed=10)
    at = plain.index(b"colrnclx") + 8
    return plain[:at] + b"\0\x0c" + plain[at + 2 :]


FORMS = {
    "p3 heic": lambda image: heic(np.asarray(in_display_p3(image)[0]) / 255, 12, 13),
    "p3 avif": p3_avif,
    "hlg": lambda image: heic(colour.models.oetf_BT2100_HLG(0.265 * bt2020(image)), 9, 18),
    "pq": lambda image: heic(colour.models.eotf_inverse_ST2084(203 * bt2020(image)), 9, 16),
    "srgb": lambda image: heic(np.asarray(image) / 255, 1, 13),
}


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("form", FORMS)
def test_colour_named_by_code_points_reads_like_the_original(form, analyzer, clean):
    content = FORMS[form](picture())
    assert np.abs(read_photo(content).overview(640).astype(int) - picture()).mean() < 2.5
    assert gap(analyzer.analyze(content), clean) < 0.03
