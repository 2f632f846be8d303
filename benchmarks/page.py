"""The page's speed in a real browser, and the cost of its small copy: `python -m benchmarks.page PHOTO...`."""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import mean, median

import psutil
from PIL import Image, ImageOps
from playwright.sync_api import Page

from benchmarks.harness import chromium, serving
from tongue_demo import analyze
from tongue_demo.weights.score_tables import table

SLOW_4G = {"offline": False, "latency": 100, "downloadThroughput": 4e6 / 8, "uploadThroughput": 1.5e6 / 8}
UNTHROTTLED = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}

# Milliseconds from the choice of a file to the first frame with its result's picture.
WATCH = """() => document.addEventListener("change", async () => {
    const start = performance.now(), earlier = document.querySelector("#result img");
    const isDrawn = (image) => image?.complete && image !== earlier;
    do await new Promise(requestAnimationFrame); while (!isDrawn(document.querySelector("#result img")));
    window.waited = performance.now() - start;
}, { capture: true, once: true })"""


def wait_ms(page: Page, photo: Path) -> float:
    page.evaluate("window.waited = 0")
    page.evaluate(WATCH)
    page.set_input_files("#picker input", photo)
    waited = page.wait_for_function("window.waited", polling=200).json_value()
    page.wait_for_selector("#gallery img", state="attached")
    return waited


def gap(page: Page, photo: Path) -> float:
    """From the function's probabilities: the mean, over features, of the largest difference."""
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download JSON").click()
    shown = json.loads(Path(saved.value.path()).read_bytes())["readings"]
    return mean(
        max(abs(shown[name]["probabilities"][label] - chance) for label, chance in each.probabilities.items())
        for name, each in analyze(photo).readings.items()
    )


def at_arms_length(path: Path, folder: Path) -> Path:
    photo = ImageOps.exif_transpose(Image.open(path))
    far = photo.resize((8, 8)).resize(photo.size)
    far.paste(photo.reduce(5), (photo.width * 2 // 5, photo.height // 2))
    far.save(folder / f"far-{path.name}", quality=92, icc_profile=photo.info.get("icc_profile"))
    return folder / f"far-{path.name}"


def main(photos: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as scratch, serving(Path(scratch)) as server, chromium() as browser:
        print(f"python app.py to the page: {server.seconds_to_page:.1f} s")
        page, rows = browser.new_page(viewport={"width": 390, "height": 844}), []
        page.goto(server.url)
        page.wait_for_selector("#picker .choose")
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        for photo in photos + [at_arms_length(each, Path(scratch)) for each in photos]:
            waits = []
            for conditions in (UNTHROTTLED, SLOW_4G):
                network.send("Network.emulateNetworkConditions", conditions)
                waits.append(f"{median(wait_ms(page, photo) for _ in range(3)):.0f}")
            rows.append([photo.name, *waits, f"{gap(page, photo):.3f}"])
        print(table(["photo", "on loopback, ms", "at 1.5 Mbit/s, ms", "gap to the function"], rows))
        process = psutil.Process(server.process.pid)
        print(f"serving process: {process.memory_info().rss / 1e6:.0f} MB")
        page.get_by_label("LayerCAM").check()
        page.wait_for_selector("#heatmap figcaption:has-text('LayerCAM ·')")
        print(f"after LayerCAM: {process.memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+")
    main([path.resolve() for path in parser.parse_args().photos])
