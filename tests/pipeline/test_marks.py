import cv2
import numpy as np
import pytest
from photos import example, picture
from PIL import ImageOps

from tongue_demo.data.examples import synthetic_examples
from tongue_demo.features import GRADE_HEADS, MARKS
from tongue_demo.photo.geometry import depth
from tongue_demo.training.augment.drawn_signs import PAINTERS


def on_photo(result, mask):
    left, top, right, bottom = result.box
    whole = np.zeros(result.photo_size[::-1], bool)
    whole[top:bottom, left:right] = cv2.resize(mask.astype(np.float32), (right - left, bottom - top)) > 0.5
    return whole


def share_near(mask, other):
    return cv2.dilate(other.astype(np.uint8), np.ones((11, 11)))[mask].mean()


@pytest.mark.parametrize("made", synthetic_examples() + synthetic_examples("practice")[::6], ids=lambda each: each.name)
def test_marks_and_grades_agree_with_the_readings(analyzer, made):
    result = analyzer.analyze(made.path)
    assert list(result.marks) == list(MARKS)
    for name, mark in result.marks.items():
        assert (mark.mask.dtype, mark.mask.shape) == (bool, result.mask.shape)
        assert not mark.mask[~result.mask].any()
        assert mark.share == pytest.approx(mark.mask.sum() / result.mask.sum(), abs=1e-4)
        assert bool(mark.count) == mark.mask.any()
        if name in result.readings and result.readings[name].stated:
            assert bool(mark.count) == (result.readings[name].stated == "present")
    for name, reading in result.readings.items():
        assert bool(reading.grade) == (name in GRADE_HEADS and reading.stated == "present")
    assert result.measurements["coated_share"] == result.marks["coating"].share


@pytest.mark.parametrize("sign", PAINTERS)
def test_a_mark_lies_where_the_sign_was_painted(analyzer, sign):
    base = picture("thick-white-coating" if sign == "peeling" else "ordinary")
    painted, _, where = PAINTERS[sign](
        np.asarray(base), analyzer.analyze(base).photo_mask(), np.random.default_rng(1), 1
    )
    result = analyzer.analyze(painted)
    marked = on_photo(result, result.marks[sign].mask)
    assert share_near(marked, where) > 0.7
    assert share_near(where, marked) > 0.5


@pytest.mark.parametrize(
    ("change", "undo"),
    [(ImageOps.mirror, np.fliplr), (lambda image: image.rotate(90), lambda mask: np.rot90(mask, -1))],
)
def test_marks_follow_a_turned_or_mirrored_photo(analyzer, clean, change, undo):
    changed = analyzer.analyze(change(picture()))
    before, after = (on_photo(each, each.marks["fissures"].mask) for each in (clean, changed))
    assert min(share_near(before, undo(after)), share_near(undo(after), before)) > 0.85


def test_each_dent_is_counted_on_the_rim(analyzer):
    result = analyzer.analyze(example("pale-tooth-marks"))
    assert 4 <= result.marks["tooth_marks"].count <= 10
    assert depth(result.mask)[result.marks["tooth_marks"].mask].mean() < 0.15
