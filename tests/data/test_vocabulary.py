import pytest

from tongue_demo.data.vocabulary import parse


@pytest.mark.parametrize(
    ("role", "cell", "labels"),
    [
        ("tongue_color", "舌尖红", {"tongue_color": "red_tip"}),
        ("tongue_color", "正常", {"tongue_color": "light_red"}),
        ("tongue_color", "紅絳", {"tongue_color": "deep_red"}),
        ("shape", "瘦薄", {"shape": "thin"}),
        ("shape", "胖大、齿痕", {"shape": "puffy", "tooth_marks": "present"}),
        ("coating_moisture", "少津", {"coating_moisture": "dry"}),
        ("peeling", "花剥", {"peeling": "present"}),
        *(("fissures", cell, {"fissures": "present"}) for cell in ("轻度", "重度", "+", "＋＋", "√", "有")),
        *(("fissures", cell, {"fissures": "absent"}) for cell in ("无", "×", "0", "无裂纹")),
        ("coating", "薄白苔", {"coating_thickness": "thin", "coating_color": "white"}),
        ("coating_color", "黄腻", {"coating_color": "yellow", "coating_texture": "greasy"}),
        (
            "tongue",
            "舌淡红，边有齿痕，苔薄白",
            {
                "tongue_color": "light_red",
                "tooth_marks": "present",
                "coating_thickness": "thin",
                "coating_color": "white",
            },
        ),
        ("fissures", "不详", {}),
    ],
)
def test_clinical_spellings(role, cell, labels):
    assert parse(cell, role) == labels


@pytest.mark.parametrize(
    ("role", "cell"),
    [
        *(("tongue_color", cell) for cell in ("暗红", "淡暗", "不红", "红或绛")),
        *(("coating", cell) for cell in ("少苔", "无苔", "黄白相兼", "薄厚")),
        ("fissures", "±"),
    ],
)
def test_a_term_without_a_sure_class_is_never_guessed(role, cell):
    assert parse(cell, role) is None
