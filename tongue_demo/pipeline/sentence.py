"""The readings as the conventional sentence, such as 舌淡红，边有齿痕，苔薄白."""

from collections.abc import Mapping

from tongue_demo.pipeline.readings import Reading
from tongue_demo.texts import catalogue, text

BODY = ("texture", "shape", "spots", "fissures", "tooth_marks")


def description(readings: Mapping[str, Reading], language: str) -> str:
    """Of the sure readings alone. By convention: the colours, the thickness, and what is unusual."""
    words = catalogue(language)["sentence"]

    def phrase(feature: str) -> str:
        reading = readings[feature]
        said = words["phrases"][feature].get(reading.stated, "")
        return words["marked"].format(sign=said) if reading.grade == "marked" else said

    qualities = {name: phrase(f"coating_{name}") for name in ("thickness", "color", "texture", "moisture")}
    # Chinese says 薄白, but 白厚.
    order = words["thick_coating" if readings["coating_thickness"].stated == "thick" else "coating"]
    coating = " ".join(order.format(**qualities).split()) if any(qualities.values()) else ""
    colour, body = phrase("tongue_color"), [each for each in map(phrase, BODY) if each]
    if body and not colour:
        body[0] = words["no_colour"].format(rest=body[0])
    said = words["comma"].join(filter(None, [colour, *body, coating, phrase("peeling")]))
    if said:
        return said[0].upper() + said[1:] + words["stop"]
    return words["nothing" if any(each.stated for each in readings.values()) else "none_sure"]


def doubts(readings: Mapping[str, Reading], language: str) -> str:
    names = [text(language, f"features.{name}.name").lower() for name, each in readings.items() if each.uncertain]
    if len(names) in (0, len(readings)):
        return ""
    return text(language, "sentence.doubts", features=text(language, "result.separator").join(names))
