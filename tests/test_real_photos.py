"""Real photos, which cannot be committed. These tests run where they lie beside the repository."""

from dataclasses import replace

import pytest
from photos import ROOT, gap

from tongue_demo import NoTongueFound
from tongue_demo.data.folders import read_dataset
from tongue_demo.evaluation.evaluate import evaluate

SHARED = ROOT.parent / "shared"
# Those of the first release, so that the fixed sample stays the same photos.
FIRST_SOURCES = [
    "tonguexpert",
    "wild",
    "coatings",
    "clinic",
    "biohit",
    "chinrest",
    "faces",
    "groceries",
    "hands",
    "meat",
]
pytestmark = pytest.mark.skipif(not (SHARED / "data").is_dir(), reason="needs the public photos in ../shared")


@pytest.fixture(scope="module")
def fixed_sample(analyzer):
    return evaluate(analyzer, read_dataset(SHARED / "data"), sources=FIRST_SOURCES, per_source=25, steadiness=False)


def test_a_fixed_sample_keeps_its_outlines(fixed_sample):
    assert fixed_sample["finding"]["found"] >= 0.99
    assert fixed_sample["sources"]["clinic"]["masks"]["miou"] >= 0.97
    assert fixed_sample["sources"]["biohit"]["masks"]["iou"] >= 0.95


def test_a_fixed_sample_keeps_its_accuracy(fixed_sample):
    assert fixed_sample["mean"]["accuracy"] >= 0.85


def test_the_unseen_source_keeps_its_scores(analyzer):
    unseen = evaluate(analyzer, read_dataset(SHARED / "data"), sources=["web"], steadiness=False)["groups"]["unseen"]
    assert unseen["photos"] == 74
    assert unseen["accuracy"] >= 0.82
    assert unseen["sure"]["share"] >= 0.7
    assert unseen["sure"]["accuracy"] >= 0.92


def test_most_wrong_views_state_nothing_and_say_why(analyzer):
    def outcome(sample):
        try:
            result = analyzer.analyze(sample.image)
        except NoTongueFound as refusal:
            return refusal.code
        return "stated" if any(each.stated for each in result.readings.values()) else "unsure"

    data = read_dataset(SHARED / "data")
    held_out = data.split("val") + data.split("test")
    under, inside, side = (
        [outcome(each) for each in held_out if each.view == view] for view in ("under", "inside", "side")
    )
    assert (under + inside).count("stated") <= 0.1 * len(under + inside)
    assert side.count("stated") <= 0.25 * len(side)
    assert "underside" in under
    assert "not_put_out" in inside


def test_photos_without_a_tongue_are_refused(analyzer):
    data = read_dataset(SHARED / "data")
    others = replace(data, samples=[each for each in data.samples if each.view == "none"])
    assert evaluate(analyzer, others, steadiness=False)["finding"]["refused"] >= 0.99


@pytest.mark.parametrize("photo", sorted(SHARED.glob("photos/*")), ids=lambda path: path.name)
def test_full_size_photos(analyzer, photo):
    if photo.name.startswith("no-tongue"):
        with pytest.raises(NoTongueFound):
            analyzer.analyze(photo)
    else:
        result = analyzer.analyze(photo)
        assert 0.35 < result.mask.mean() < 0.7
        assert abs(result.angle) < 15


@pytest.mark.parametrize(
    ("case", "original"),
    [("p3-by-code-points.heic", 1), ("p3-by-code-points.avif", 1), ("hdr-hlg.hif", 1), ("hdr-pq.hif", 2)],
)
def test_wide_and_hdr_colour_reads_like_the_original(analyzer, case, original):
    results = map(analyzer.analyze, (SHARED / "cases" / case, SHARED / f"photos/phone-12mp-p3-{original}.jpg"))
    assert gap(*results) < 0.03


@pytest.mark.parametrize(
    ("case", "original"),
    [
        ("shaken.jpg", 3),
        ("green-cast.jpg", 3),
        ("cut-out.png", 3),
        pytest.param(
            "cut-out-on-white.png",
            2,
            marks=pytest.mark.xfail(reason="it states spots, of which the original is unsure"),
        ),
    ],
)
def test_a_spoiled_photo_states_nothing_else_than_its_original(analyzer, case, original):
    spoiled, whole = map(analyzer.analyze, (SHARED / "cases" / case, SHARED / f"photos/phone-12mp-p3-{original}.jpg"))
    assert ("blurred" in spoiled.warning_codes) == (case == "shaken.jpg")
    assert all(each.stated in (None, whole.readings[name].label) for name, each in spoiled.readings.items())


@pytest.mark.parametrize("name", ["a553a56cc7", "7dd0f47679", "7759c501d3", "37edd3a7c3"])
def test_the_light_is_not_blamed_for_a_coating(analyzer, name):
    assert "color_cast" not in analyzer.analyze(SHARED / f"data/images/coatings/{name}.webp").warning_codes
