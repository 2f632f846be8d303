"""The public photos' other labels, in our classes."""

from tongue_demo.data.dataset import Sample

# TonguExpert's grades and the model's, in our classes.
CLASSES = {
    "tongue_color": {"light": "pale", "regular": "light_red", "dark": "red"},
    "coating_color": {"light_yellow": "yellow"},
    "fissures": {"none": "absent", "light": "present", "severe": "present"},
    "tooth_marks": {"none": "absent", "light": "present", "severe": "present"},
}
# The three tongue colours that people told apart.
PEOPLES_COLOURS = {"light": ("pale", "ashen"), "regular": ("light_red",), "dark": ("red", "deep_red")}
GRADE_NAMES = {"light": "mild", "severe": "marked"}


def in_our_classes(feature: str, opinion: str) -> str:
    return CLASSES.get(feature, {}).get(opinion, opinion)


def opinions_on(sample: Sample, feature: str) -> dict[str, str]:
    """By who gave them, in their own words."""
    return {name: labels[feature] for name, labels in sample.opinions.items() if feature in labels}


def agreed_labels(sample: Sample) -> dict[str, str]:
    """The reference labels, less those that a second pass over the photo did not repeat."""
    second = sample.opinions.get("second")
    return {
        feature: label
        for feature, label in sample.labels.items()
        if not second or in_our_classes(feature, second.get(feature, "")) == label
    }
