"""The function and the CLI beside the paper's pipeline: `python -m benchmarks.speed PHOTOS [BULK_FOLDER]`."""

import argparse
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pillow_heif
import psutil
import torch
from PIL import Image

from benchmarks.baseline import PaperPipeline
from benchmarks.harness import median_ms
from tongue_demo import Analyzer, NoTongueFound
from tongue_demo.data.photo_files import photos_under
from tongue_demo.networks.runtime import has_bfloat16
from tongue_demo.weights.score_tables import table

CLI = (sys.executable, "-m", "tongue_demo")


def other_sizes(photo: Path, folder: Path) -> list[Path]:
    image = Image.open(photo)
    paths = [folder / name for name in ("small.jpg", "50mp.jpg", "12mp.heic")]
    for path, pixels in zip(paths[:2], (0.3e6, 50e6), strict=True):
        factor = (pixels / (image.width * image.height)) ** 0.5
        resized = image.resize((round(image.width * factor), round(image.height * factor)))
        resized.save(path, quality=90, icc_profile=image.info.get("icc_profile"))
    pillow_heif.from_pillow(image).save(paths[2], quality=50, enc_params={"preset": "ultrafast"})
    return paths


def side_by_side(photos: list[Path], bfloat16: bool) -> None:
    print("With the classifier in", "bfloat16" if bfloat16 else "float32")
    analyzer, paper = Analyzer(device="cpu", bfloat16=bfloat16), PaperPipeline()
    paper.time(photos[0])

    def ours(path: Path) -> dict[str, float]:
        result = analyzer.analyze(path)
        for feature in result.readings:
            result.heatmap(feature)
        return result.timings

    def steps(timings: dict[str, float]) -> str:
        return ", ".join(f"{step} {ms:.0f}" for step, ms in timings.items())

    rows = []
    for path in photos:
        try:
            total = median_ms(partial(ours, path), 15)
        except NoTongueFound:
            continue
        our_steps, theirs = (
            ours(path),
            sorted((paper.time(path) for _ in range(3)), key=lambda each: sum(each.values()))[1],
        )
        decode = median_ms(lambda: Image.open(path).load(), 3)  # noqa: B023
        baseline = sum(theirs.values())
        rows.append(
            [
                path.name,
                f"{total:.0f}",
                f"{baseline:.0f}",
                f"{baseline / total:.0f}×",
                f"{decode:.0f}",
                steps(our_steps),
                steps(theirs),
            ]
        )
    print(table(["photo", "ours, ms", "paper's, ms", "faster", "decode alone, ms", "our steps", "paper's steps"], rows))


def bulk(folder: Path, out: Path) -> None:
    photos = photos_under(folder)
    photos = [photos[index * len(photos) // 1000] for index in range(1000)] if len(photos) > 1000 else photos
    start, memory = time.perf_counter(), []
    run = psutil.Popen([*CLI, "analyze", *map(str, photos), "--out", str(out)], stderr=subprocess.DEVNULL)
    while run.poll() is None:
        memory.append(run.memory_info().rss // 10**6)
        time.sleep(0.25)
    quarters = [memory[len(memory) * share // 100] for share in (25, 50, 75, 95)]
    print(
        f"{len(photos)} photos: {len(photos) / (time.perf_counter() - start):.1f} a second with start-up;",
        f"MB along the way: {quarters}",
    )


def main(photos: Path, bulk_folder: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        given = photos_under(photos)
        largest = max((path for path in given if path.suffix == ".jpg"), key=lambda path: path.stat().st_size)
        given += other_sizes(largest, Path(scratch))
        for bfloat16 in {False, has_bfloat16(torch.device("cpu"))}:
            side_by_side(given, bfloat16)
        for name, arguments in (("--help", ["--help"]), ("analyze, one photo", ["analyze", str(largest)])):
            print(f"{name}: {median_ms(partial(subprocess.run, [*CLI, *arguments], capture_output=True), 3):.0f} ms")
        if bulk_folder:
            bulk(bulk_folder, Path(scratch))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of full-size photos")
    parser.add_argument("bulk_folder", type=Path, nargs="?", help="a folder of 1,000 or more")
    main(**vars(parser.parse_args()))
