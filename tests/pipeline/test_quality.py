import numpy as np
import pytest
from photos import ROOT, example, picture
from PIL import ImageFilter, ImageOps

from tongue_demo.photo.effects import saturated, shaken
from tongue_demo.pipeline.quality import SPOILS


def gained(*gains):
    return lambda image: (np.asarray(image) * gains).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("fault", "change"),
    [
        ("blurred", lambda image: image.filter(ImageFilter.GaussianBlur(6))),
        *(("blurred", lambda image, angle=angle: shaken(np.asarray(image), 30, angle)) for angle in (0, 0.8, 1.6, 2.4)),
        ("faded", lambda image: saturated(np.asarray(image), 0.45)),
        ("color_cast", gained(0.9, 1.15, 0.9)),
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
    assert all(result.readings[feature].confidence <= 0.6 for feature in SPOILS[fault])


@pytest.mark.parametrize(
    ("lost", "warned"),
    [((0, 0, 0, 0), False), ((0, 0.08, 0, 0), False), ((0, 0.35, 0, 0), True), ((0.15, 0, 0, 0), True)],
    ids=["nothing", "a little root", "much root", "a side"],
)
def test_a_tight_crop_is_cut_off_only_if_it_loses_something(analyzer, clean, lost, warned):
    points = clean.outline.points
    box = np.hstack([points.min(0), points.max(0)]) + np.tile(np.ptp(points, axis=0), 2) * lost
    assert ("cut_off" in analyzer.analyze(picture().crop(tuple(box))).warning_codes) == warned


def test_a_cast_leaves_a_clear_crack_sure(analyzer):
    assert not analyzer.analyze(gained(0.65, 0.9, 1.2)(picture())).readings["fissures"].uncertain


@pytest.mark.parametrize("name", ["coating_color-gray_black", "coating_color-yellow", "tongue_color-deep_red"])
def test_the_light_is_not_blamed_for_the_tongues_own_colour(analyzer, name):
    assert analyzer.analyze(ROOT / f"examples/guide/{name}.webp").warning_codes == []


@pytest.mark.parametrize("ground", [0, 255])
@pytest.mark.parametrize("name", ["fissures", "yellow-coating", "red"])
def test_a_cut_out_states_nothing_else_than_its_original(analyzer, name, ground):
    whole = analyzer.analyze(example(name))
    cut = analyzer.analyze(np.where(whole.mask[..., None], whole.crop, np.uint8(ground)))
    stated = [(each.stated, cut.readings[feature].stated) for feature, each in whole.readings.items()]
    both = [pair for pair in stated if all(pair)]
    assert len(both) >= 6
    assert "cut_out" in cut.warning_codes
    assert all(before == after for before, after in both)
