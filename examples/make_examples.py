"""Make the synthetic examples, the guide's pictures and the practice set: `python -m examples.make_examples DATA`.

Each is an average of training photos, painted to show the classes that made_to_show.json lists for it. No network
is trained on them.
"""

import argparse
import json
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from examples.averaging import ANGLE, LEAST, RADIUS, average, mean_rim, mix, set_in
from examples.painting import Painter
from tongue_demo.data.dataset import Sample
from tongue_demo.data.examples import KEYS
from tongue_demo.data.folders import read_dataset
from tongue_demo.features import FEATURES, ORDINARY
from tongue_demo.parallel import each_in_order
from tongue_demo.training.augment.drawn_signs import PAINTERS

HERE = Path(__file__).parent
THICK = {"coating_thickness": "thick"}
PLAIN = {name: ORDINARY[name] for name in ("tongue_color", "coating_color", "coating_thickness", *PAINTERS)}
EXAMPLES = {
    "1-ordinary": PLAIN,
    "2-yellow-coating": THICK | {"coating_color": "yellow"},
    "3-fissures": {"fissures": "present"},
    "4-pale-tooth-marks": {"tongue_color": "pale", "tooth_marks": "present"},
    "5-red": {"tongue_color": "red"},
    "6-thick-white-coating": THICK | {"coating_color": "white"},
    "7-red-tip-spots": {"tongue_color": "red_tip", "spots": "present"},
    "8-peeling": {"peeling": "present"},
}
SEEDS = (49, 2, 43, 36, 5, 6, 7, 8)  # of the examples, chosen so that each reads surely as named
PRACTICE = 48
# In the practice set, each class comes about as often as it is listed.
PRACTISED = {
    "tongue_color": (
        "light_red",
        "light_red",
        "pale",
        "pale",
        "red",
        "red",
        "red_tip",
        "red_tip",
        "light_cyanosed",
        "cyanosed",
        "deep_red",
        "ashen",
    ),
    "shape": ("normal", "puffy", "thin"),
    "coating_color": ("white", "white", "white", "white", "white", "yellow", "yellow", "gray_black"),
    "coating_thickness": ("thin", "thin", "thick"),
    "coating_moisture": ("moist", "moist", "slippery", "dry"),
    "peeling": ("absent",) * 5 + ("present",),
} | dict.fromkeys(("fissures", "tooth_marks", "spots"), ("absent", "absent", "present"))


def completed(wanted: dict[str, str]) -> dict[str, str]:
    """A colour, a texture or a bare patch shows only in a thick coating."""
    needs_coating = any(
        wanted.get(name, ORDINARY[name]) != ORDINARY[name] for name in ("coating_color", "coating_texture", "peeling")
    )
    return ORDINARY | wanted | (THICK if needs_coating else {})


def synthesise(samples: Sequence[Sample], wanted: dict[str, str], seed: int, outlines: int = LEAST) -> Image.Image:
    """The fewer `outlines` are averaged, the more the shapes vary."""
    random, labels = np.random.default_rng(seed), completed(wanted)

    def some(count: int, source: str = "tonguexpert", **matching: str) -> list[Sample]:
        pool = [each for each in samples if each.source == source and matching.items() <= each.labels.items()]
        return [pool[index] for index in random.permutation(len(pool))[:count]]

    rim = mean_rim(some(outlines, shape=labels["shape"].replace("swollen", "puffy"), tooth_marks="absent"))
    widening = {"thin": 0.96, "normal": 1, "puffy": 1, "swollen": 1.05}[labels["shape"]]
    rim = rim * (1 + (widening - 1) * np.cos(ANGLE) ** 2)
    roundness = {"swollen": 0.6, "puffy": 0.3}.get(labels["shape"], 0.15)
    rim = rim + roundness * (1.08 * rim.mean() - rim)
    painter = Painter(average(some(LEAST + 4, **PLAIN), rim, random), rim, random)
    painter.colour(labels["tongue_color"])
    painter.grain(labels["texture"])
    if labels["shape"] == "swollen":
        painter.swell()
    painter.coat(labels["coating_color"], labels["coating_thickness"], labels["coating_texture"])
    painter.wet(labels["coating_moisture"])
    picture, mask = set_in(painter.tongue, average(some(LEAST, "clinic"), rim, random), rim, random), rim > RADIUS
    for sign, paint in PAINTERS.items():
        if labels[sign] == "present":
            painted, mask, _ = paint(picture, mask, random, 1.0)
            is_front = (painter.along * 8 - 3.6).clip(0, 1)  # where the guide says that spots lie
            picture = mix(picture.astype(float), painted, is_front).astype(np.uint8) if sign == "spots" else painted
    return Image.fromarray(picture)


def practice_set() -> list[dict[str, str]]:
    random = np.random.default_rng(0)
    columns = {name: random.permutation(np.resize(labels, PRACTICE)).tolist() for name, labels in PRACTISED.items()}
    drawn = (completed({name: column[row] for name, column in columns.items()}) for row in range(PRACTICE))
    return [{name: labels[name] for name in FEATURES if name in PRACTISED} for labels in drawn]


def main(data: Path) -> None:
    samples = read_dataset(data).split("train")
    keys = {f"synthetic-{name}.jpg": wanted for name, wanted in EXAMPLES.items()}
    keys |= {f"guide/{name}-{label}.webp": {name: label} for name, labels in FEATURES.items() for label in labels}
    keys |= {f"practice/{number:02}.webp": wanted for number, wanted in enumerate(practice_set(), 1)}

    def make(name: str) -> None:
        folder, wanted = name.rpartition("/")[0], keys[name]
        if folder == "guide":  # its classes differ in nothing else
            wanted = wanted | (THICK if wanted.keys() & {"coating_color", "coating_texture", "peeling"} else {})
        seed = {"guide": 0, "practice": zlib.crc32(name.encode())}[folder] if folder else SEEDS[list(keys).index(name)]
        (HERE / folder).mkdir(exist_ok=True)
        synthesise(samples, wanted, seed, 4 if folder == "practice" else LEAST).save(
            HERE / name, quality=85 if folder else 93
        )

    list(each_in_order(make, list(keys), "painting"))
    (HERE / KEYS).write_text(
        "{\n" + ",\n".join(f" {json.dumps(name)}: {json.dumps(each)}" for name, each in keys.items()) + "\n}\n"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public photos")
    main(parser.parse_args().data)
