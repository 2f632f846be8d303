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
