from pathlib import Path

import pytest
from openpyxl import Workbook

from tongue_demo.data.folders import read_dataset
from tongue_demo.data.pairing import pairing_names
from tongue_demo.errors import DataError

CLEAN = "photo,tongue_color,fissures\na.jpg,light_red,present\n舌.jpg,pale,\n"
CHINESE = "照片,舌色,裂纹\na.jpg,淡红舌,有\n舌.jpg,淡白,\n"


@pytest.fixture
def read(tmp_path):
    def read(table, photos=("a.jpg", "舌.jpg")):
        for name in photos:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).touch()
        (tmp_path / "labels.csv").write_bytes(table if isinstance(table, bytes) else table.encode())
        return read_dataset(tmp_path).samples

    return read


@pytest.mark.parametrize(
    "table",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.upper().replace(",", " , "),
        "Our clinic, 2026\n\n" + CLEAN.replace("\n", ",\n,,,\n\n"),
        'Photo,Tongue colour,Fissures,Notes\nA,Light red,Yes,"one; two"\n舌,PALE,n/a,\n',
        *(CHINESE.encode(encoding) for encoding in ("utf-8", "gbk", "utf-16")),
        "照片,舌質,裂紋\na.jpg,淡紅,√\n舌.jpg,淡白,\n".encode("cp950"),
    ],
)
def test_a_table_as_people_save_it(read, table):
    assert {sample.id: sample.labels for sample in read(table)} == {
        "a.jpg": {"tongue_color": "light_red", "fissures": "present"},
        "舌.jpg": {"tongue_color": "pale"},
    }


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (CLEAN.replace("pale", "green"), 'row 3: "green" is not a class of tongue_color'),
        (CLEAN.replace("a.jpg", "b.jpg"), 'row 2: "b.jpg" is not a photo'),
        (CLEAN.replace("a.jpg", ""), "row 2: the photo's name is missing"),
        (CLEAN + "A.JPG,red,\n", "row 4: a.jpg already has a row"),
        (CLEAN.replace("present", "present,absent"), "row 2: it has more cells"),
        (CLEAN.replace("fissures", "fisures"), "Is it fissures"),
        (CLEAN.replace("fissures", "舌色"), "有两列都是 tongue_color"),
        *((f"photo,person\na.jpg,A\n舌.jpg,{cell}\n", "row 3: the person is missing") for cell in ("", "#N/A", "-")),
        ("a.jpg,red\n", '"photo" column'),
        ("photo,split\na.jpg,train\n舌.jpg,\n", "row 3: the split is missing"),
        ("photo,split,person\na.jpg,train,Li Wei\n舌.jpg,test,li\xa0 wei\n", "row 3: this person is already in train"),
    ],
)
def test_a_fault_is_named_with_its_row(read, table, message):
    with pytest.raises(DataError, match=message):
        read(table)


def test_an_ambiguous_name_is_not_guessed(read):
    with pytest.raises(DataError, match="fits several"):
        read("photo\na.jpg\n", ["x/a.jpg", "y/a.jpg"])


def test_the_split_keeps_people_together_whatever_the_row_order(read):
    photos = [f"{person}-{visit}.jpg" for person in range(20) for visit in range(3)]
    lines = [f"{name},{name.split('-')[0]}\n" for name in photos]
    samples = read("photo,person\n" + "".join(lines), photos)
    assert len({(sample.id.split("-")[0], sample.split) for sample in samples}) == 20
    assert [sum(sample.split == split for sample in samples) for split in ("train", "val", "test")] == [42, 9, 9]
    assert read("photo,person\n" + "".join(reversed(lines)), photos) == samples


def test_a_workbook_with_a_title_numbers_and_merged_cells(tmp_path):
    book = Workbook()
    for row in (["舌象登记表"], ["序号", "病历号", "照片", "舌苔"], [1, 1001, 1, "薄白苔"], [2, None, 2, "黄腻"]):
        book.active.append(row)
    book.active.merge_cells("B3:B4")
    book.save(tmp_path / "登记表.xlsx")
    for name in ("001.jpg", "002.jpg"):
        (tmp_path / name).touch()
    assert [(each.id, each.person, each.labels) for each in read_dataset(tmp_path).samples] == [
        ("001.jpg", "1001", {"coating_thickness": "thin", "coating_color": "white"}),
        ("002.jpg", "1001", {"coating_color": "yellow", "coating_texture": "greasy"}),
    ]


@pytest.mark.parametrize("header", ["患者编号", "患者ID", "病历号", "病歷號", "Patient ID"])
def test_people_are_counted_and_the_columns_accounted_for(read, header, caplog):
    caplog.set_level("INFO")
    samples = read(f"照片,{header},齒痕,备注\na.jpg,P1,+,复诊\n舌.jpg,P1,-,\n")
    assert [(each.person, each.labels["tooth_marks"]) for each in samples] == [("p1", "present"), ("p1", "absent")]
    assert all(words in caplog.text for words in ("齒痕 → tooth_marks", "忽略的列：备注", "2 张照片，1 人"))


def test_an_unknown_column_of_labels_or_people_stops_until_mapped_or_dismissed(read, tmp_path):
    photos = [f"{number}.jpg" for number in range(12)]
    table = "photo,code,colour2x\n" + "".join(f"{name},K{n // 2},pale\n" for n, name in enumerate(photos))
    with pytest.raises(
        DataError, match=r'(?s)"code" is unknown, but may say who.*"colour2x" is unknown, but looks like'
    ):
        read(table, photos)
    mapped = read_dataset(tmp_path, own_terms={"code": "person", "colour2x": "tongue_color"}).samples
    assert (len({each.person for each in mapped}), mapped[0].labels) == (6, {"tongue_color": "pale"})
    assert not read_dataset(tmp_path, own_terms={"code": "ignore", "colour2x": "ignore"}).samples[0].labels


def test_unsure_terms_are_reported_together_in_the_sheets_language(read, tmp_path):
    with pytest.raises(DataError, match=r"(?s)第 2 行.*“暗红”.*可选：淡白、淡红.*第 3 行.*“少苔”"):
        read("照片,舌色,舌苔\na.jpg,暗红,薄白\n舌.jpg,红,少苔\n")
    first, second = read_dataset(tmp_path, own_terms={"暗红": "绛", "少苔": "忽略"}).samples
    assert (first.labels["tongue_color"], second.labels) == ("deep_red", {"tongue_color": "red"})


def test_raters_are_kept_apart_and_a_tie_is_unknown(read):
    agreed, tied = read("照片,舌色(医师A),舌色（医师B）\na.jpg,红,红\n舌.jpg,红,淡白\n")
    assert (agreed.labels, tied.labels) == ({"tongue_color": "red"}, {})
    assert tied.raters == {"医师A": {"tongue_color": "red"}, "医师B": {"tongue_color": "pale"}}


def test_the_masks_of_a_bulk_run_pair_with_their_photos(read, tmp_path):
    photos = ["x/a.jpg", "y/a.jpg", "b.jpg", "b.png"]
    names = pairing_names(list(map(Path, photos)))
    samples = read("photo\n" + "\n".join(photos), [*photos, *(f"masks/{name}.png" for name in names)])
    assert {each.id: each.mask_file for each in samples} == {
        photo: tmp_path / f"masks/{name}.png" for photo, name in zip(photos, names, strict=True)
    }
