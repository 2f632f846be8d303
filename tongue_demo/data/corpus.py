"""The layout of the public photos behind the bundled weights: `photos.csv`, `more_photos.csv` and `labels/`."""

import csv
from importlib.resources import files
from pathlib import Path

from tongue_demo.data.dataset import Dataset, Sample
from tongue_demo.features import FEATURES
from tongue_demo.weights.manifest import LabelSource

NAME = "public photos"
PHONE_SOURCES = ("wild", "coatings", "cutouts", "black", "forum", "web")  # few, and most like what users upload
SORE_SOURCES = ("mouths", "web", "forum")  # from pages on diseases of the mouth
OPINIONS = {
    "model": "model.csv",
    "second": "model_second.csv",
    "manual": "tonguexpert_manual.csv",
    "predicted": "tonguexpert_predicted.csv",
}


def read_corpus(folder: Path) -> Dataset:
    reference = _table(folder / "labels/reference.csv")
    opinions = {name: _table(folder / "labels" / file) for name, file in OPINIONS.items()}
    measured = _table(folder / "labels/tonguexpert_measured.csv")
    samples = [
        Sample(
            id=id_,
            source=row["source"],
            split=row["split"],
            image=folder / row["image"],
            view=row.get("view") or ("top" if row["has_tongue"] == "1" else "none"),
            person=row.get("group", id_),
            mask_file=folder / row["mask"] if "mask" in row else None,
            box=tuple(map(float, row.get("box", "").split())),
            labels=reference.get(id_, {}),
            opinions={name: table.get(id_, {}) for name, table in opinions.items()},
            measured={name: float(value) for name, value in measured.get(id_, {}).items()},
        )
        for id_, row in (_table(folder / "photos.csv") | _table(folder / "more_photos.csv")).items()
    ]
    by_people = {feature for row in opinions["manual"].values() for feature in row}
    sources: dict[str, LabelSource] = {each: "people_in_part" if each in by_people else "model" for each in FEATURES}
    return Dataset(NAME, files(__package__).joinpath("corpus.md").read_text("utf-8"), samples, sources)


def _table(path: Path) -> dict[str, dict[str, str]]:
    """Each row's filled cells, by id. A table that is not there has no rows."""
    if not path.exists():
        return {}
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row.pop("id"): {name: cell for name, cell in row.items() if cell} for row in csv.DictReader(file)}
