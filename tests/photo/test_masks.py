import base64
import json

import numpy as np
import pytest
from photos import encoded
from PIL import Image

from tongue_demo.errors import DataError
from tongue_demo.photo.masks import read_mask

EXPECTED = np.zeros((40, 60), np.uint8)
EXPECTED[10:31, 20:51] = 1
CRACK = {"label": "crack", "shape_type": "polygon", "points": [[0, 0], [9, 0], [0, 9]]}
PATCH = base64.b64encode(encoded(Image.new("1", (31, 21), 1), "PNG")).decode()


def labelme(path, *shapes, encoding="utf-8"):
    path.write_text(json.dumps({"imageHeight": 40, "imageWidth": 60, "shapes": shapes}, ensure_ascii=False), encoding)
    return read_mask(path, (60, 40))


def test_every_kind_of_picture_gives_the_same_outline(tmp_path):
    palette = Image.fromarray(EXPECTED).convert("P")
    palette.putpalette([0, 0, 0, 128, 0, 0])
    for image in (Image.fromarray(EXPECTED), Image.fromarray(EXPECTED * 255), palette):
        image.save(tmp_path / "mask.png")
        assert (read_mask(tmp_path / "mask.png", (60, 40)) == EXPECTED * 255).all()
    with pytest.raises(DataError, match="not the shape"):
        read_mask(tmp_path / "mask.png", (40, 60))


@pytest.mark.parametrize(
    "shape",
    [
        {"points": [[20, 10], [50, 10], [50, 30], [20, 30]]},
        {"shape_type": "rectangle", "points": [[50, 30], [20, 10]]},
        {"shape_type": "mask", "points": [[20, 10], [50, 30]], "mask": PATCH},
    ],
)
@pytest.mark.parametrize(("label", "encoding"), [("Tongue", "utf-8"), ("舌头", "gbk")])
def test_a_labelme_tongue_of_any_shape_beside_a_crack(tmp_path, shape, label, encoding):
    assert (labelme(tmp_path / "a.json", CRACK, shape | {"label": label}, encoding=encoding) == EXPECTED * 255).all()


def test_a_circle_has_an_area_and_a_line_has_none(tmp_path):
    tongue = {"label": "tongue", "points": [[30, 20], [40, 20]]}
    assert labelme(tmp_path / "a.json", tongue | {"shape_type": "circle"}).sum() / 255 == pytest.approx(314, rel=0.05)
    with pytest.raises(DataError, match="no shape with an area"):
        labelme(tmp_path / "a.json", CRACK, tongue | {"shape_type": "line"})
