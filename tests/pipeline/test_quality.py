import numpy as np
import pytest
from photos import picture
from PIL import ImageFilter, ImageOps

from tongue_demo.pipeline.quality import SPOILS


def gained(*gains):
    return lambda image: (np.asarray(image) * gains).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("fault", "change"),
    [
        ("blurred", lambda image: image.filter(ImageFilter.GaussianBlur(6))),
        ("dark", gained(0.22)),
        ("burnt_out", gained(1.6)),
        ("color_cast", gained(0.65, 0.9, 1.2)),
        ("color_cast", gained(1, 0.75, 0.45)),
        ("black_and_white", ImageOps.grayscale),
        ("black_and_white", lambda image: ImageOps.colorize(image.convert("L"), "#201000", "#fff0d8")),
        ("too_small", lambda image: image.resize((110, 110))),
        ("cut_off", lambda image: image.crop((0, 0, 640, 430))),
        ("turned", lambda image: image.resize((280, 640))),
    ],
)
def test_a_fault_is_warned_of_and_spoils_its_readings(analyzer, fault, change):
    result = analyzer.analyze(change(picture()))
    assert fault in result.warning_codes
    assert all("retake" in warning.lower() for warning in result.warnings)
    assert all(result.readings[feature].uncertain for feature in SPOILS[fault])


def test_a_cast_leaves_a_clear_crack_sure(analyzer):
    assert not analyzer.analyze(gained(0.65, 0.9, 1.2)(picture())).readings["fissures"].uncertain
