"""A bulk run loses nothing: not earlier output, not its inputs, not the user's own files."""

import os
import resource
import shutil
import signal
from pathlib import Path

import pytest
from photos import example

from tongue_demo.cli import main
from tongue_demo.cli.bulk import BulkRun, list_photos
from tongue_demo.data.output_folder import RECORD, OutputFolder

RUN = ["analyze", "many", "--out", "R", "--masks", "--cutouts"]


def snapshot(folder="R"):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file() and "lock" not in path.name}


def row_count(folder="R"):
    return len(Path(folder, "results.csv").read_bytes().splitlines()) - 1


@pytest.fixture(autouse=True)
def earlier(tmp_path, monkeypatch, analyzer):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tongue_demo.pipeline.analyzer.Analyzer", lambda *_, **__: analyzer)  # loaded once
    Path("many").mkdir()
    for name in ("red", "fissures"):
        shutil.copy(example(name), f"many/{name}.jpg")
    assert main(RUN) == 0
    return snapshot()


@pytest.mark.parametrize("inputs", [["mnay"], ["many/red.jpg", "mnay"], "R/cutouts/*", ["R/cutouts"], ["bad.jpg"]])
def test_an_unsound_run_keeps_the_earlier_one(earlier, inputs):
    Path("bad.jpg").write_text("no photo")
    inputs = [str(path) for path in Path().glob(inputs)] if isinstance(inputs, str) else inputs
    assert main(["analyze", *inputs, "--out", "R", "--overwrite"]) == 2
    assert snapshot().items() >= earlier.items()


@pytest.mark.parametrize("recorded", [True, False], ids=["this release's output", "0.1.0's output"])
def test_only_the_products_own_files_are_replaced(recorded):
    if not recorded:
        Path("R", RECORD).unlink()
        Path("R/results.csv").write_text("output_name\nphoto00001-red\nphoto00002-fissures\n")
        for path in list(Path("R").rglob("*.png")):
            path.rename(path.with_stem(f"photo0000{1 if path.stem == 'red' else 2}-{path.stem}"))
    (mine := Path("R/masks/photo00009-mine.png")).write_text("mine")
    assert main(["analyze", "many/red.jpg", "--out", "R", "--masks", "--overwrite"]) == 0
    assert (row_count(), mine.read_text()) == (1, "mine")
    assert len(list(Path("R").rglob("*.png"))) == 2
    assert not Path("R/unfinished").exists()


def test_a_corrected_mask_is_the_users(capsys):
    (corrected := next(Path("R/masks").iterdir())).write_text("corrected")
    assert main([*RUN, "--overwrite"]) == 2
    assert str(corrected) in capsys.readouterr().err
    assert main(["analyze", "many", "--out", "R", "--overwrite"]) == 0
    assert corrected.read_text() == "corrected"


def test_an_interrupted_run_waits_beside_the_earlier_one(earlier, analyzer):
    outcomes = BulkRun(analyzer.analyze, list_photos([Path("many")]), OutputFolder(Path("R")), ["masks"]).write(True)
    next(outcomes)
    assert main([*RUN, "--overwrite"]) == 2  # two runs do not mix
    outcomes.close()
    assert snapshot().items() >= earlier.items()
    assert row_count("R/unfinished") == 1
    assert main([*RUN, "--overwrite"]) == 0
    assert snapshot().keys() == earlier.keys()


def test_a_full_disk_leaves_no_half_row(earlier):
    header, first, _ = earlier[Path("R/results.csv")].splitlines(keepends=True)
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    folder = OutputFolder(Path("full"))
    folder.append({"results.csv": header}, {})
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(header) + 50, limits[1]))
    try:
        with pytest.raises(OSError):
            folder.append({"results.csv": first}, {Path("masks/a.png"): b"mask"})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert snapshot("full") == {Path("full/results.csv"): header, Path("full", RECORD): b""}


def test_earlier_output_is_not_taken_for_photos(caplog):
    assert main(["analyze", ".", "--out", "again"]) == 0
    assert row_count("again") == 2
    assert "files of earlier output" in caplog.text


def test_links_are_followed_once_and_the_rest_is_counted(monkeypatch, caplog):
    for folder in ("top/locked", "elsewhere"):
        Path(folder).mkdir(parents=True)
    for link, target in {"a": "../many", "b": "../many", "up": ".", "self": "self", "gone.jpg": "nowhere"}.items():
        os.symlink(target, f"top/{link}")
    for name in ("x.jxl", "y.DNG", "notes.txt"):
        Path("top", name).touch()
    iterdir = Path.iterdir
    # Root can read any folder, so the refusal is staged.
    monkeypatch.setattr(Path, "iterdir", lambda path: iterdir(path / "no" if path.name == "locked" else path))
    assert main(["analyze", "top", "--out", "linked"]) == 1
    assert row_count("linked") == 2
    for count in ("1 folders that cannot", "2 links that lead", "2 photos in a format", "2 repeats", "1 files without"):
        assert f"Skipped {count}" in caplog.text
