import csv
import io
import json
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from photos import example, flower
from PIL import Image

from tongue_demo.cli import main


def rows(folder):
    with (folder / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["photo"]: row for row in csv.DictReader(file)}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_single_photo_is_printed_and_nothing_is_written(capsys, tmp_path):
    assert main(["analyze", str(example("fissures"))]) == 0
    printed = capsys.readouterr().out
    assert "Fissures present" in " ".join(printed.split())
    assert "model-labelled" in printed
    assert not list(tmp_path.iterdir())


def test_a_folder_gives_a_row_and_its_own_files_per_photo(tmp_path, clean):
    for name, source in {
        "a/舌.JPG": "fissures",
        "b/舌.JPG": "peeling",
        "=SUM(1,2)<b>.jpg": "red",
        "a/._舌.JPG": "red",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(example(source), name)
    flower().save("flower.png")
    (tmp_path / "broken.jpg").write_text("no photo")
    arguments = ["analyze", ".", "a/舌.JPG", "--out", "out", "--jsonl", "--masks", "--cutouts", "--reports"]
    assert main(arguments) == 1
    out = tmp_path / "out"
    table = rows(out)
    assert (out / "results.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert set(table) == {"./=SUM(1,2)<b>.jpg", "a/舌.JPG", "b/舌.JPG", "broken.jpg", "flower.png"}
    assert "not an image" in table["broken.jpg"]["error"]
    assert "No tongue" in table["flower.png"]["error"]
    assert (table["a/舌.JPG"]["error"], table["a/舌.JPG"]["fissures"], table["b/舌.JPG"]["peeling"]) == (
        "",
        "present",
        "present",
    )
    assert [len(list((out / kind).rglob("*.*"))) for kind in ("masks", "cutouts", "reports")] == [3, 3, 3]
    assert (np.asarray(Image.open(out / "masks/a/舌.png")) == 255 * clean.photo_mask()).all()
    row = table["a/舌.JPG"]
    assert (row["summary"], row["fissures_grade"]) == (clean.summary(), clean.readings["fissures"].grade)
    assert float(row["fissures_share"]) == clean.marks["fissures"].share
    assert [float(row[f"tip_{axis}"]) for axis in "Lab"] == clean.measurements["colors"]["tip"]["lab"]
    assert "&lt;b&gt;.jpg" in (out / "reports" / f"{table['./=SUM(1,2)<b>.jpg']['output_name']}.html").read_text(
        "utf-8"
    )
    assert [bool(json.loads(line)["error"]) for line in (out / "results.jsonl").read_text().splitlines()].count(
        True
    ) == 2

    (out / "results.csv").write_text("mine")
    assert main(arguments) == 2
    assert (out / "results.csv").read_text() == "mine"
    assert main([*arguments, "--overwrite"]) == 1
    assert set(rows(out)) == set(table)


def test_outlines_go_out_to_labelme_and_come_back_corrected(tmp_path, clean):
    (tmp_path / "photos").mkdir()
    for name in ("fissures", "red"):
        shutil.copy(example(name), f"photos/{name}.jpg")
    assert main(["analyze", "photos", "--out", "first", "--labelme"]) == 0
    drawing = json.loads((file := tmp_path / "first/labelme/fissures.json").read_bytes())
    assert (file.parent / drawing["imagePath"]).samefile("photos/fissures.jpg")
    drawing["shapes"][0]["points"] = [[x, min(y, 500)] for x, y in drawing["shapes"][0]["points"]]
    file.write_text(json.dumps(drawing))
    assert main(["analyze", "photos", "--out", "second", "--outlines", "first/labelme", "--masks"]) == 0
    mask = np.asarray(Image.open("second/masks/fissures.png")) > 0
    assert not mask[502:].any()
    assert (mask == clean.photo_mask())[:500].mean() > 0.99


def test_chinese_labels_a_print_figure_and_the_papers_outline(tmp_path):
    options = ["--out", "out", "--language", "zh", "--figures", "--jsonl", "--segmenter", "grabcut"]
    assert main(["analyze", str(example("fissures")), *options]) == 0
    (row,), (figure,) = rows(tmp_path / "out").values(), map(Image.open, tmp_path.glob("out/figures/*"))
    assert (row["fissures"], row["coating_color"]) == ("有", "白")
    assert (figure.width, round(figure.info["dpi"][0])) == (2130, 300)
    assert json.loads((tmp_path / "out/results.jsonl").read_bytes())["segmenter"] == "grabcut"


def test_ctrl_c_keeps_the_finished_rows(tmp_path):
    for number in range(300):
        shutil.copy(example("red"), f"p{number}.jpg")
    run = subprocess.Popen(
        [sys.executable, "-m", "tongue_demo", "analyze", "."],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while run.poll() is None and not (
        (tmp_path / "results/results.csv").exists() and len(rows(tmp_path / "results")) >= 3
    ):
        time.sleep(0.05)
    run.send_signal(signal.SIGINT)
    assert run.wait() == 130
    table = rows(tmp_path / "results")
    assert 3 <= len(table) < 300
    assert all(row["output_name"] for row in table.values())


def test_a_folder_without_photos_is_an_error(capsys):
    assert main(["analyze", "."]) == 2
    assert "no photos" in capsys.readouterr().err


def test_a_missing_device_is_named(capsys):
    for device in ("gpu", "cuda:99", "meta"):
        assert main(["analyze", str(example("red")), "--device", device]) == 2
        assert f"no device '{device}'" in capsys.readouterr().err


def test_chinese_reaches_a_stream_that_lacks_it(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed := io.BytesIO(), "cp1252"))
    assert main(["analyze", str(example("red")), "--language", "zh"]) == 0
    assert "舌色" in printed.getvalue().decode()


def test_a_link_to_itself_is_an_error_in_words(tmp_path, caplog):
    (tmp_path / "loop.jpg").symlink_to("loop.jpg")
    assert main(["analyze", "loop.jpg"]) == 1
    assert "not found" in caplog.text
