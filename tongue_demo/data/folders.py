"""A data folder: your own photos with a label table and optional masks, or the public photos' layout."""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from tongue_demo.data.corpus import read_corpus
from tongue_demo.data.dataset import Dataset, Sample
from tongue_demo.data.label_sheet import Row, read_label_sheet
from tongue_demo.data.photo_files import photos_under
from tongue_demo.errors import DataError
from tongue_demo.features import FEATURES
from tongue_demo.weights.manifest import LabelSource

HELD_OUT = 0.15  # share of the people, for each of val and test
LABELLERS = {
    "people": "People made the labels.",
    "model": "The labels are **model-labelled**.",
    "unstated": "Who made the labels was not stated.",
}


def read_dataset(folder: Path, labelled_by: LabelSource = "unstated") -> Dataset:
    if (folder / "photos.csv").is_file() and (folder / "labels/reference.csv").is_file():
        return read_corpus(folder)
    rows = read_label_sheet(_table_in(folder))
    masks = folder / "masks"
    photos = _by_name(folder, (path for path in photos_under(folder) if masks not in path.parents))
    samples: dict[Path, Sample] = {}
    for row, split in zip(rows, _splits(rows), strict=True):
        image = _only(photos, row)
        if image in samples:
            raise DataError(f"{row.place}: {image.name} already has a row.")
        name = image.relative_to(folder)
        outlines = [
            masks / Path(*name.parts[skip:]).with_suffix(kind)
            for skip in range(len(name.parts))
            for kind in (".png", ".json")
        ]
        samples[image] = Sample(
            id=name.as_posix(),
            source="own",
            split=split,
            image=image,
            view="none" if row.cells.get("has_tongue") == "absent" else "top",
            mask_file=next((path for path in [*outlines, image.with_suffix(".json")] if path.is_file()), None),
            labels={feature: label for feature, label in row.cells.items() if feature in FEATURES},
        )
    ordered = sorted(samples.values(), key=lambda sample: sample.id)
    features = [feature for feature in FEATURES if any(feature in sample.labels for sample in ordered)]
    description = (
        f"{len(ordered)} photos supplied by whoever trained these weights, who answers for their terms and for the"
        f" consent of those shown. Labelled: {', '.join(features) or 'no feature'}. {LABELLERS[labelled_by]}\n"
    )
    # The card may be published, so the name says nothing of the folder.
    tag = hashlib.sha256(repr([(sample.id, sorted(sample.labels.items())) for sample in ordered]).encode()).hexdigest()[
        :6
    ]
    return Dataset(f"own photos {tag}", description, ordered, dict.fromkeys(features, labelled_by))


def _table_in(folder: Path) -> Path:
    if not folder.is_dir():
        raise DataError(f"There is no folder at {folder}.")
    tables = [
        path for path in folder.iterdir() if path.suffix.lower() in (".csv", ".tsv") and not path.name.startswith(".")
    ]
    tables = [path for path in tables if path.stem.lower() == "labels"] or tables
    if len(tables) != 1:
        raise DataError(f'{folder} needs one label table, labels.csv. From a spreadsheet, save it as "CSV UTF-8".')
    return tables[0]


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split()).replace("\\", "/").removeprefix("./").casefold()


def _by_name(folder: Path, paths: Iterable[Path]) -> dict[str, list[Path]]:
    """Each photo under its path and every tail of it, with and without the extension."""
    names = defaultdict(list)
    for path in paths:
        parts = path.relative_to(folder).parts
        for tail in (Path(*parts[skip:]) for skip in range(len(parts))):
            names[_key(tail.as_posix())].append(path)
            names[_key(tail.with_suffix("").as_posix())].append(path)
    return names


def _only(photos: dict[str, list[Path]], row: Row) -> Path:
    name = row.cells["photo"]
    matches = photos.get(_key(name), [])
    if len(matches) != 1:
        cause = "fits several photos; give its folder and extension" if matches else "is not a photo in the folder"
        raise DataError(f'{row.place}: "{name}" {cause}.')
    return matches[0]


def _splits(rows: list[Row]) -> list[str]:
    """The table's own split, or else a seeded one. Either way each person is in one part."""
    people = [_key(row.cells.get("person") or "photo " + row.cells["photo"]) for row in rows]
    parts: dict[str, str] = {}
    if any("split" in row.cells for row in rows):
        for row, person in zip(rows, people, strict=True):
            if "split" not in row.cells:
                raise DataError(f"{row.place}: the split is missing. Fill it in on every row, or on none.")
            if parts.setdefault(person, row.cells["split"]) != row.cells["split"]:
                raise DataError(
                    f"{row.place}: this person is already in {parts[person]}. Keep each person in one split."
                )
    else:
        shuffled = sorted(set(people), key=lambda person: hashlib.sha256(person.encode()).digest())
        held = max(1, round(HELD_OUT * len(shuffled)))
        parts = {
            person: "test" if i < held else "val" if i < 2 * held else "train" for i, person in enumerate(shuffled)
        }
    return [parts[person] for person in people]
