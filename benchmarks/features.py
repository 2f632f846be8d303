"""The time of each feature beside `analyze`, on a small and a large input: `python -m benchmarks.features PHOTO`."""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from openpyxl import Workbook
from PIL import Image

from benchmarks.harness import ROOT, median_ms
from tongue_demo import Analysis, Analyzer
from tongue_demo.data.examples import own_examples
from tongue_demo.data.folders import read_dataset
from tongue_demo.evaluation.agreement import agreement
from tongue_demo.photo.labelme import as_labelme
from tongue_demo.photo.reading import Photo, read_photo
from tongue_demo.render.drawing import Drawing
from tongue_demo.render.print_figure import print_figure
from tongue_demo.render.report import report
from tongue_demo.weights.score_tables import table

EXAMPLE = ROOT / "examples/synthetic-3-fissures.jpg"
OUTPUTS: dict[str, Callable[[Analysis, Photo], object]] = {
    "the marks": lambda result, _: result.marks,
    "`to_dict()`, with them": lambda result, _: result.to_dict(),
    "the page's layers, with them": lambda result, _: Drawing(result).layers(),
    "a labelme file": lambda result, _: as_labelme(result.photo_mask(), ""),
    "a report": report,
    "a print figure": lambda result, photo: print_figure(result, photo, "en"),
}


def output_ms(analyzer: Analyzer, path: Path, output: Callable[[Analysis, Photo], object]) -> str:
    fresh = [(analyzer.analyze(photo), photo) for photo in map(read_photo, [path] * 6)]
    return f"{median_ms(lambda: output(*fresh.pop()), 5):.0f}"


def study_ms(count: int) -> list[str]:
    """To read a sheet, to score it, and to load its photos as a teacher's."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, book, picture = Path(scratch), Workbook(), Image.open(EXAMPLE)
        book.active.append(["照片", "患者编号", "舌质", "舌苔"])
        for number in range(count):
            picture.save(folder / f"{number}.jpg", comment=str(number))
            book.active.append(
                [number, number // 2, ("淡红", "红，齿痕", "淡白")[number % 3], ("薄白", "黄腻")[number % 2]]
            )
        book.save(folder / "labels.xlsx")
        samples = read_dataset(folder).samples
        labels, people = [each.labels for each in samples], [each.person for each in samples]
        score = partial(agreement, labels, sorted(labels, key=str), people)
        return [
            f"{median_ms(work, 1):.0f}"
            for work in (partial(read_dataset, folder), score, partial(own_examples, folder))
        ]


def main(photo: Path) -> None:
    analyzer = Analyzer(device="cpu")
    rows = [[name, *(output_ms(analyzer, path, each) for path in (EXAMPLE, photo))] for name, each in OUTPUTS.items()]
    print(table(["after `analyze`, ms", EXAMPLE.name, photo.name], rows))
    print(table(["photos", "the sheet, ms", "kappa, ms", "examples, ms"], [[n, *study_ms(n)] for n in (60, 1000)]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path, help="a full-size one")
    main(parser.parse_args().photo)
