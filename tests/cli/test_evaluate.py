import csv
import json

from photos import picture
from PIL import Image

from tongue_demo.cli import main


def test_a_study_with_two_raters_is_scored_whole(tmp_path, capsys):
    lines = ["照片,患者编号,裂纹(医师A),裂纹(医师B)"]
    for number in range(8):
        picture("fissures" if number < 4 else "red").rotate(number).save(tmp_path / f"={number}.jpg")
        lines.append(f"={number},P{number // 2},{'有' if number < 4 else '无'},{'有' if number < 3 else '无'}")
    (tmp_path / "labels.csv").write_text("\n".join(lines), "gbk")
    out = tmp_path / "scores"
    assert main(["evaluate", "--data", str(tmp_path), "--split", "all", "--quick", "--out", str(out)]) == 0
    report = json.loads((out / "evaluation.json").read_bytes())
    assert (report["photos"], report["people"]) == (8, 4)
    assert {name: each["fissures"]["kappa"] for name, each in report["raters"].items()} == {"医师A": 1, "医师B": 0.75}
    assert report["between_raters"]["医师A – 医师B"]["fissures"]["kappa"] == 0.75
    assert "100.0 (100.0–100.0)" not in capsys.readouterr().out
    (row,) = csv.DictReader((out / "disagreements.csv").read_text("utf-8-sig").splitlines())
    assert list(row.values())[:5] == ["./=3.jpg", "fissures", "医师B", "absent", "present"]
    assert round(Image.open(out / "confusion.png").info["dpi"][0]) == 300
