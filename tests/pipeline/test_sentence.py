import pytest

from tongue_demo import Reading
from tongue_demo.features import ORDINARY
from tongue_demo.pipeline.sentence import description, doubts


def readings(uncertain=(), marked=(), **labels):
    return {
        name: Reading(label, {label: 1}, name in uncertain, "model", None, (), "marked" if name in marked else None)
        for name, label in (ORDINARY | labels).items()
    }


@pytest.mark.parametrize(
    ("given", "chinese", "english"),
    [
        (
            readings(tooth_marks="present"),
            "舌淡红，边有齿痕，苔薄白。",
            "Light red tongue, with tooth marks, thin white coating.",
        ),
        (
            readings(tongue_color="red", coating_color="yellow", coating_thickness="thick", coating_texture="greasy"),
            "舌红，苔黄厚腻。",
            "Red tongue, thick yellow greasy coating.",
        ),
        (
            readings(["tongue_color", "coating_color", "spots"], ["fissures"], fissures="present", spots="present"),
            "舌有裂纹（明显），苔薄。",
            "Tongue with fissures (marked), thin coating.",
        ),
        (readings(ORDINARY), "这张照片没有确定的结果。", "No reading of this photo is sure."),
    ],
)
def test_only_sure_readings_are_described(given, chinese, english):
    assert (description(given, "zh"), description(given, "en")) == (chinese, english)


def test_doubtful_features_are_named_apart():
    assert doubts(readings(["tongue_color", "spots"]), "en") == "Uncertain: tongue colour, spots."
    assert doubts(readings(), "en") == ""


def test_the_result_carries_it(clean):
    assert clean.summary("zh").startswith("舌淡红，有裂纹")
    assert clean.to_dict()["summary"]["en"] == clean.summary()
    assert clean.to_dict()["not_assessed"] == ["sublingual_veins", "movement", "vitality"]
