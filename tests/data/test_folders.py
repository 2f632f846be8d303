import json

import numpy as np
import pytest
from PIL import Image

from tongue_demo.data.folders import read_dataset
from tongue_demo.data.masks import read_mask
from tongue_demo.errors import DataError

CLEAN = "photo,tongue_color,fissures\na.jpg,light_red,present\n舌.jpg,pale,\n"


@pytest.fixture
def read(tmp_path):
    def read(table, photos=("a.jpg", "舌.jpg")):
        for name in photos:
            (tmp_path / name).parent.mkdir(exist_ok=True)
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
        "照片,舌色,裂纹\na.jpg,淡红舌,有\n舌.jpg,淡白,\n",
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
        (CLEAN.replace("fissures", "舌色"), "two columns for tongue_color"),
        (CLEAN.encode("gbk"), "row 3: the text is not UTF-8"),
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


def test_every_kind_of_mask_gives_the_same_outline(tmp_path):
    expected = np.zeros((40, 60), np.uint8)
    expected[10:31, 20:51] = 1
    palette = Image.fromarray(expected).convert("P")
    palette.putpalette([0, 0, 0, 128, 0, 0])
    for number, image in enumerate([Image.fromarray(expected), Image.fromarray(expected * 255), palette]):
        image.save(tmp_path / f"{number}.png")
    shapes = [
        {"label": "Tongue", "points": [[20, 10], [50, 10], [50, 30], [20, 30]]},
        {"label": "lip", "points": [[0, 0], [9, 0], [0, 9]]},
    ]
    (tmp_path / "3.json").write_text(json.dumps({"imageHeight": 40, "imageWidth": 60, "shapes": shapes}))
    for path in tmp_path.iterdir():
        assert (read_mask(path, (60, 40)) == expected * 255).all()
    with pytest.raises(DataError, match="not the shape"):
        read_mask(tmp_path / "0.png", (40, 60))
