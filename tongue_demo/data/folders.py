"""A data folder: your own photos with a label sheet and optional masks, or the public photos' layout."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from tongue_demo.data.corpus import read_corpus
from tongue_demo.data.dataset import Dataset, Sample
from tongue_demo.data.label_sheet import LabelSheet, Row
from tongue_demo.data.output_folder import TABLE, OutputFolder
from tongue_demo.data.pairing import by_name, masks_for, name_key
from tongue_demo.data.photo_files import Listing
from tongue_demo.data.sheet_files import TEXTS, WORKBOOKS
from tongue_demo.errors import DataError
from tongue_demo.features import FEATURES
from tongue_demo.texts import text
from tongue_demo.weights.manifest import LabelSource

log = logging.getLogger(__name__)
HELD_OUT = 0.15  # share of the people, for each of val and test
LABELLERS = {
    "people": "People made the labels.",
    "model": "The labels are **model-labelled**.",
    "unstated": "Who made the labels was not stated.",
}


def read_dataset(
    folder: Path, labelled_by: LabelSource = "unstated", own_terms: Mapping[str, str] | None = None
) -> Dataset:
    if (folder / "photos.csv").is_file() and (folder / "labels/reference.csv").is_file():
        return read_corpus(folder)
    if not (path := sheet_in(folder)):
        raise DataError(f"{folder} needs a label sheet, such as labels.xlsx or labels.csv.")
    sheet, photos = LabelSheet(path, own_terms), own_photos(folder).photos
    rows = rows_by_photo(sheet, folder, photos)
    splits = _splits(sheet)
    sheet.raise_faults()
    log.info("%s", account(sheet))
    masks = dict(zip(photos, masks_for([each.relative_to(folder) for each in photos], folder / "masks"), strict=True))
    ordered = [
        Sample(
            id=image.relative_to(folder).as_posix(),
            source="own",
            split=splits[_person(row)],
            image=image,
            view="none" if row.cells.get("has_tongue") == "absent" else "top",
            person=_person(row),
            mask_file=masks[image] or next(filter(Path.is_file, [image.with_suffix(".json")]), None),
            labels=row.labels,
            raters={name: labels for name, labels in row.raters.items() if name},
        )
        for image, row in sorted(rows.items())
    ]
    features = [feature for feature in FEATURES if any(feature in sample.labels for sample in ordered)]
    description = (
        f"{len(ordered)} photos supplied by whoever trained these weights, who answers for their terms and for the"
        f" consent of those shown. Labelled: {', '.join(features) or 'no feature'}. {LABELLERS[labelled_by]}\n"
    )
    # The card may be published, so the name says nothing of the folder.
    content = repr([(sample.id, sorted(sample.labels.items())) for sample in ordered])
    tag = hashlib.sha256(content.encode("utf-8", "backslashreplace")).hexdigest()[:6]
    return Dataset(f"own photos {tag}", description, ordered, dict.fromkeys(features, labelled_by))


def own_photos(folder: Path) -> Listing:
    """Without its masks, or the output of a bulk run."""
    listing = Listing(lambda each: [*OutputFolder(each).contents(), folder / "masks"])
    listing.add(folder)
    return listing


def sheet_in(folder: Path) -> Path | None:
    if not folder.is_dir():
        raise DataError(f"There is no folder at {folder}.")
    sheets = [
        path
        for path in sorted(folder.iterdir())
        if path.suffix.lower() in (*WORKBOOKS, *TEXTS) and not path.name.startswith((".", "~$", TABLE))
    ]
    sheets = [path for path in sheets if path.stem.lower() == "labels"] or sheets
    if len(sheets) > 1:
        raise DataError(
            f"{folder} has several sheets: {', '.join(each.name for each in sheets)}. Name just one `labels`."
        )
    return sheets[0] if sheets else None


def rows_by_photo(sheet: LabelSheet, folder: Path, photos: Sequence[Path]) -> dict[Path, Row]:
    names, rows = by_name(folder, photos), {}
    for row in (each for each in sheet.rows if "photo" in each.cells):
        matches = names.get(name_key(row.cells["photo"]), [])
        if len(matches) != 1:
            sheet.fault(row.number, "ambiguous" if matches else "not_found", cell=row.cells["photo"])
        elif matches[0] in rows:
            sheet.fault(row.number, "repeated", cell=matches[0].name)
        else:
            rows[matches[0]] = row
    return rows


def account(sheet: LabelSheet) -> str:
    counts = {"photos": len(sheet.rows), "people": len(set(map(_person, sheet.rows)))}
    people = text(sheet.language, "sheet.people" if sheet.has_people else "sheet.no_people", **counts)
    return f"{sheet.account()}\n{people}"


def _person(row: Row) -> str:
    return name_key(row.cells.get("person") or "photo " + row.cells.get("photo", ""))


def _splits(sheet: LabelSheet) -> dict[str, str]:
    """By person: the sheet's own split, or else a seeded one."""
    if any("split" in row.cells for row in sheet.rows):
        parts: dict[str, str] = {}
        for row in sheet.rows:
            if "split" not in row.cells:
                sheet.fault(row.number, "no_split")
            elif parts.setdefault(_person(row), row.cells["split"]) != row.cells["split"]:
                sheet.fault(row.number, "two_splits", split=parts[_person(row)])
        return parts
    shuffled = sorted(set(map(_person, sheet.rows)), key=lambda person: hashlib.sha256(person.encode()).digest())
    held = max(1, round(HELD_OUT * len(shuffled)))
    return {person: "test" if i < held else "val" if i < 2 * held else "train" for i, person in enumerate(shuffled)}
