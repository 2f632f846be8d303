"""Twenty visitors at once send 1,000 good and bad photos to a server on loopback: `python -m benchmarks.load`.

Each good photo has a size of its own, which its answer must repeat. Half of the visitors use `/analyze`; the other
half send what the page sends, and check that the heatmap they ask for afterwards is of their own photo.
"""

import argparse
import io
import json
import re
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from PIL import Image

from benchmarks.harness import ROOT, serving

VISITORS, UPLOADS = 20, 1000
EXAMPLES = sorted((ROOT / "examples").glob("*.jpg"))


def make_upload(number: int, folder: Path) -> tuple[Path, list[int], str]:
    """A file, its size in pixels, and what its refusal must say, if it is a bad one."""
    size, encoded = [600 + number % 40 * 4, 600 + number // 40 * 4], io.BytesIO()
    Image.open(EXAMPLES[number % len(EXAMPLES)]).resize((size[0], size[1])).save(encoded, "JPEG", quality=92)
    content, refusal = encoded.getvalue(), ""
    kind = np.random.default_rng(number).integers(12)
    if kind == 0:
        content, refusal = content[: len(content) // 2], "truncated"
    elif kind == 1:
        content, refusal = f"no photo {number}".encode(), "not an image"
    elif kind == 2:
        Image.new("RGB", (size[0], size[1]), "pink").save(encoded := io.BytesIO(), "PNG")
        content, refusal = encoded.getvalue(), "No tongue"
    (path := folder / f"{number}.jpg").write_bytes(content)
    return path, size, refusal


def through_api(client: Client, path: Path, size: list[int], refusal: str) -> bool:
    try:
        return client.predict(handle_file(path), api_name="/analyze")["photo_size"] == size and not refusal
    except AppError as error:
        return bool(refusal) and refusal in str(error)


def through_page(client: Client, path: Path, size: list[int], refusal: str) -> bool:
    def post(route: str, body: bytes, kind: str = "application/json") -> Any:
        with urllib.request.urlopen(
            urllib.request.Request(client.src_prefixed + route, body, {"Content-Type": kind})
        ) as reply:
            return json.load(reply)

    def call(event: str, data: list[Any], event_data: Any = None) -> bytes:
        index = next(
            each["id"]
            for each in client.config["dependencies"]
            if each["backend_fn"] and each["targets"][0][1] == event
        )
        return json.dumps(
            {"fn_index": index, "data": data, "event_data": event_data, "session_hash": client.session_hash}
        ).encode()

    head = b'--part\r\nContent-Disposition: form-data; name="files"; filename="photo"\r\n\r\n'
    (uploaded,) = post("upload", head + path.read_bytes() + b"\r\n--part--\r\n", "multipart/form-data; boundary=part")
    post("queue/join", call("submit", ["en", "gradcam", 0.7], {"path": uploaded}))
    with urllib.request.urlopen(f"{client.src_prefixed}queue/data?session_hash={client.session_hash}") as stream:
        token, *shown = next(json.loads(line[5:]) for line in stream if b'"process_completed"' in line)["output"][
            "data"
        ]
    if refusal:
        return refusal in shown[0]
    heatmap = next(each for each in shown if '<figure class="heatmap"' in str(each))
    feature = re.findall(r'data-feature="(\w+)"', heatmap)[0]
    again = post("run/predict", call("select", [token, "", "", "en", "gradcam", 0.7], {"feature": feature}))["data"]
    return heatmap in again


def main() -> None:
    with tempfile.TemporaryDirectory() as sent, tempfile.TemporaryDirectory() as kept, serving(Path(kept)) as server:
        uploads = [make_upload(number, Path(sent)) for number in range(UPLOADS)]
        outcomes: list[bool] = []

        def visit(visitor: int) -> None:
            client = Client(server.url, verbose=False, analytics_enabled=False)
            for upload in uploads[visitor::VISITORS]:
                outcomes.append((through_api if visitor % 2 else through_page)(client, *upload))

        start, process = time.perf_counter(), psutil.Process(server.process.pid)
        with ThreadPoolExecutor(VISITORS) as pool:
            visits = [pool.submit(visit, visitor) for visitor in range(VISITORS)]
            while wait(visits, timeout=15).not_done:
                disk = sum(path.stat().st_size for path in Path(kept).glob("*/*/*"))
                print(
                    f"{time.perf_counter() - start:4.0f} s: {len(outcomes):4} answered,",
                    f"{process.memory_info().rss / 1e6:.0f} MB of memory, {disk / 1e6:.0f} MB on disk",
                    flush=True,
                )
        for each in visits:
            each.result()
        print(f"{sum(outcomes)} of {UPLOADS} got their own right answer in {time.perf_counter() - start:.0f} s")
        if sum(outcomes) != UPLOADS or server.process.poll() is not None:
            raise SystemExit(1)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    main()
