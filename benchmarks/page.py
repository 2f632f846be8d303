"""The page's speed in a real browser: `python -m benchmarks.page PHOTO...`."""

import argparse
import tempfile
from pathlib import Path
from statistics import median

import cv2
import numpy as np
import psutil
from playwright.sync_api import Page

from benchmarks.harness import chromium, serving
from tongue_demo import analyze
from tongue_demo.features import FEATURES
from tongue_demo.photo.effects import as_jpeg
from tongue_demo.photo.reading import read_photo

SLOW_4G = {"offline": False, "latency": 100, "downloadThroughput": 4e6 / 8, "uploadThroughput": 1.5e6 / 8}

# Records when each picker state begins, and the first frame after the result or another heatmap is in place.
WATCH = """() => {
    const mark = (name) => requestAnimationFrame(() => { window.marks[name] ??= performance.now(); });
    const heat = () => document.querySelector("#heatmap figure")?.dataset.feature;
    let before;
    window.marks = {};
    document.addEventListener("click", () => { before = heat(); window.marks = { click: performance.now() }; }, true);
    new MutationObserver((changes) => {
        for (const { target, type } of changes) {
            if (type === "childList") heat() !== before && mark("heatmap");
            else if (target.dataset.state) window.marks[target.dataset.state] = performance.now();
            else mark("drawn");
        }
    }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-state"] });
}"""


def upload(page: Page, photo: Path) -> tuple[float, float]:
    """Milliseconds of the upload, and from its end to the drawn result."""
    page.evaluate("window.marks = {}")
    page.set_input_files("#picker input", photo)
    page.wait_for_function("window.marks.drawn", polling=200)
    page.wait_for_timeout(700)
    marks = page.evaluate("window.marks")
    return marks["working"] - marks["uploading"], marks["drawn"] - marks["working"]


def switch(page: Page, feature: str) -> float:
    page.dispatch_event(f"#table [data-feature={feature}]", "click")
    page.wait_for_timeout(700)
    return page.evaluate("window.marks.heatmap - window.marks.click")


def shrinking(path: Path) -> str:
    """What uploading at 1,600 px would do: to this photo, and to its tongue as small as at arm's length."""
    photo = read_photo(path).overview(4032)
    small = cv2.resize(photo, None, fx=0.18, fy=0.18, interpolation=cv2.INTER_AREA)
    height, width = np.subtract(photo.shape[:2], small.shape[:2]) // 2
    changes = []
    for picture in (photo, cv2.copyMakeBorder(small, height, height, width, width, cv2.BORDER_CONSTANT)):
        whole, shrunk = analyze(picture), analyze(as_jpeg(read_photo(picture).overview(1600), 85))
        pairs = list(zip(whole.readings.values(), shrunk.readings.values(), strict=True))
        gap = max(abs(one.confidence - other.probabilities[one.label]) for one, other in pairs)
        changes.append(f"largest change {gap:.2f}, new warnings {set(shrunk.warning_codes) - set(whole.warning_codes)}")
    return f"{path.name} shrunk first: {changes[0]}; at arm's length: {changes[1]}"


def main(photos: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as scratch, serving(Path(scratch)) as server, chromium() as browser:
        print(f"python app.py to the page: {server.seconds_to_page:.1f} s")
        process = psutil.Process(server.process.pid)
        page = browser.new_page(viewport={"width": 390, "height": 844})
        page.goto(server.url)
        page.wait_for_selector("#picker .choose")
        page.evaluate(WATCH)
        network, received = page.context.new_cdp_session(page), []
        network.send("Network.enable")
        network.on("Network.dataReceived", lambda event: received.append(event["dataLength"]))
        upload(page, photos[0])
        for photo in photos:
            received.clear()
            drawn = median(upload(page, photo)[1] for _ in range(5))
            print(f"{photo.name}: drawn after {drawn:.0f} ms, {sum(received) / 5000:.0f} kB sent back")
        print(f"switching the heatmap: {median(switch(page, feature) for feature in list(FEATURES)[:0:-1]):.0f} ms")
        print(f"serving process: {process.memory_info().rss / 1e6:.0f} MB")
        page.get_by_label("LayerCAM").check()
        page.wait_for_timeout(5000)
        print(f"switching with LayerCAM: {median(switch(page, feature) for feature in FEATURES):.0f} ms")
        network.send("Network.emulateNetworkConditions", SLOW_4G)
        sent, drawn = upload(page, photos[0])
        print(f"at 1.5 Mbit/s up, {photos[0].name}: upload {sent:.0f} ms, then the result in {drawn:.0f} ms")
        print(f"serving process after LayerCAM: {process.memory_info().rss / 1e6:.0f} MB")
    print(*map(shrinking, photos), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+")
    main([path.resolve() for path in parser.parse_args().photos])
