"""The eleven features and their classes."""

SIGN = ("absent", "present")

FEATURES: dict[str, tuple[str, ...]] = {
    "tongue_color": ("pale", "light_red", "light_cyanosed", "red", "deep_red", "cyanosed", "ashen", "red_tip"),
    "texture": ("normal", "rough", "tender"),
    "shape": ("normal", "puffy", "swollen", "thin"),
    "spots": SIGN,
    "fissures": SIGN,
    "tooth_marks": SIGN,
    "coating_color": ("white", "yellow", "gray_black"),
    "coating_thickness": ("thin", "thick"),
    "coating_moisture": ("moist", "slippery", "dry"),
    "coating_texture": ("normal", "greasy", "curdy"),
    "peeling": SIGN,
}

GROUPS = {"body": tuple(FEATURES)[:6], "coating": tuple(FEATURES)[6:]}

# The class of each feature that does not stand out.
ORDINARY = {feature: classes[0] for feature, classes in FEATURES.items()} | {"tongue_color": "light_red"}

GRADES = ("mild", "marked")
GRADE_HEADS = {sign: f"{sign}_grade" for sign in ("fissures", "tooth_marks")}

# How a tongue is seen: put out with its upper surface to the camera, from below, lying in the mouth, or from the side.
VIEWS = ("top", "under", "inside", "side", "none")
# What the light and the camera did: the logarithms of red over blue, of green over both and of the saturation, and
# the length of a smear in tenths of the crop.
DISTORTIONS = ("warmth", "tint", "saturation", "smear")
CHECK_HEADS = {"view": VIEWS, "distortions": DISTORTIONS}

# Every head that a classifier can have, and its number of outputs.
HEADS = {
    name: len(each) for name, each in (FEATURES | dict.fromkeys(GRADE_HEADS.values(), GRADES) | CHECK_HEADS).items()
}
WHITENED = "whitened"  # a head that is not trained, but set so that training photos give outputs of about 1
HEADS[WHITENED] = 512

# What the marker outlines, and the feature whose evidence guides it.
MARKS = {sign: sign for sign in ("fissures", "tooth_marks", "spots", "peeling")} | {"coating": "coating_thickness"}
