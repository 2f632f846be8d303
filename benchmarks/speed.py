"""The function and the CLI beside the paper's pipeline: `python -m benchmarks.speed PHOTOS [BULK_FOLDER]`."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import pillow_heif
import psutil
from PIL import Image

from benchmarks.baseline import PaperPipeline
from benchmarks.harness import ROOT, median_ms
from tongue_demo import Analyzer, NoTongueFound
from tongue_demo.data.photo_files import photos_under
from tongue_demo.photo.reading import read_photo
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


def side_by_side(photos: list[Path]) -> None:
    analyzer, paper = Analyzer(device="cpu"), PaperPipeline()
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
            print(f"refusing {path.name}, beyond decoding it: {refusal_ms(analyzer, path):.0f} ms of processor time")
            continue
        our_steps = ours(path)
        theirs = sorted((paper.time(path) for _ in range(3)), key=lambda each: sum(each.values()))[1]
        baseline = sum(theirs.values())
        figures = f"{total:.0f}", f"{baseline:.0f}", f"{baseline / total:.0f}×"
        rows.append([path.name, *figures, steps(our_steps), steps(theirs)])
    print(table(["photo", "ours, ms", "paper's, ms", "faster", "our steps", "paper's steps"], rows))


def refusal_ms(analyzer: Analyzer, path: Path) -> float:
    photo, start = read_photo(path), time.process_time()
    with suppress(NoTongueFound):
        analyzer.analyze(photo)
    return 1000 * (time.process_time() - start)


def whole_processes(photo: Path, scratch: Path) -> None:
    def ms(command: Sequence[str | Path], **variables: str) -> float:
        start = time.perf_counter()
        subprocess.run(command, capture_output=True, check=True, env=os.environ | variables)
        return 1000 * (time.perf_counter() - start)

    first = ms([*CLI, "analyze", photo], TONGUE_DEMO_CACHE=str(scratch / "cache"))
    print(f"analyze, the first time: {first:.0f} ms")
    commands: dict[str, Sequence[str | Path]] = {
        "--help": [*CLI, "--help"],
        "analyze, one photo": [*CLI, "analyze", photo],
        "importing torch and torchvision": [sys.executable, "-c", "import torch, torchvision"],
    }
    for name, command in commands.items():
        print(f"{name}: {median_ms(partial(ms, command), 3):.0f} ms")


def bulk(folder: Path, out: Path, checkout: Path) -> None:
    photos = photos_under(folder.resolve())
    photos = [photos[index * len(photos) // 1000] for index in range(1000)] if len(photos) > 1000 else photos
    start, memory = time.perf_counter(), 0
    run = psutil.Popen([*CLI, "analyze", *photos, "--out", out], cwd=checkout, stderr=subprocess.DEVNULL)
    while run.poll() is None:
        memory = max(memory, run.memory_info().rss)
        time.sleep(0.1)
    rate = ((out / "results.csv").read_bytes().count(b"\n") - 1) / (time.perf_counter() - start)
    print(f"{checkout}, {len(photos)} photos: {rate:.1f} a second with start-up, in {memory / 1e6:.0f} MB")


def main(photos: Path, bulk_folder: Path | None, against: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        given = photos_under(photos)
        largest = max((path for path in given if path.suffix == ".jpg"), key=lambda path: path.stat().st_size)
        side_by_side(given + other_sizes(largest, Path(scratch)))
        whole_processes(largest, Path(scratch))
        for number, checkout in enumerate([ROOT, against]):
            if bulk_folder and checkout:
                bulk(bulk_folder, Path(scratch, str(number)), checkout)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of full-size photos")
    parser.add_argument("bulk_folder", type=Path, nargs="?", help="a folder of 1,000 or more")
    parser.add_argument("--against", type=Path, help="a checkout of another release, to read that folder too")
    main(**vars(parser.parse_args()))
