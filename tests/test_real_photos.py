"""Real photos, which cannot be committed. These tests run where they lie beside the repository."""

from dataclasses import replace

import pytest
from photos import ROOT, gap

from tongue_demo import NoTongueFound
from tongue_demo.data.folders import read_dataset
from tongue_demo.evaluation.evaluate import evaluate

SHARED = ROOT.parent / "shared"
pytestmark = pytest.mark.skipif(not (SHARED / "data").is_dir(), reason="needs the public photos in ../shared")


def test_a_fixed_sample_keeps_its_scores(analyzer):
    report = evaluate(analyzer, read_dataset(SHARED / "data"), per_source=25, steadiness=False)
    assert report["finding"]["found"] >= 0.99
    assert report["sources"]["clinic"]["masks"]["miou"] >= 0.97
    assert report["sources"]["biohit"]["masks"]["iou"] >= 0.95
    assert report["mean"]["accuracy"] >= 0.85


def test_photos_without_a_tongue_are_refused(analyzer):
    data = read_dataset(SHARED / "data")
    others = replace(data, samples=[each for each in data.samples if not each.has_tongue])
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
