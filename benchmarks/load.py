"""Eighty visitors at once send 1,000 good and bad photos to a server on loopback: `python -m benchmarks.load`.

Each good photo has a size of its own, which its answer must repeat. A quarter of the visitors use `/analyze`; the
others send what the page sends.
"""

import argparse
import io
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import numpy as np
import psutil
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from PIL import Image

from benchmarks.harness import ROOT, Server, ask, serving

VISITORS, UPLOADS = 80, 1000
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


def through_page(server: Server, path: Path, size: list[int], refusal: str) -> bool:
    answer = ask(server, {}, path.read_bytes())
    return refusal in answer["error"]["en"] if refusal else answer["data"]["photo_size"] == size


def main() -> None:
    with tempfile.TemporaryDirectory() as sent, tempfile.TemporaryDirectory() as kept, serving(Path(kept)) as server:
        uploads = [make_upload(number, Path(sent)) for number in range(UPLOADS)]
        outcomes: list[bool] = []

        def visit(visitor: int) -> None:
            client = None if visitor % 4 else Client(server.url, verbose=False, analytics_enabled=False)
            for upload in uploads[visitor::VISITORS]:
                outcomes.append(through_api(client, *upload) if client else through_page(server, *upload))

        start, process = time.perf_counter(), psutil.Process(server.process.pid)
        with ThreadPoolExecutor(VISITORS) as pool:
            visits = [pool.submit(visit, visitor) for visitor in range(VISITORS)]
            while wait(visits, timeout=15).not_done:
                waiting = len(list(Path(kept).glob("*/[!.]*")))
                print(
                    f"{time.perf_counter() - start:4.0f} s: {len(outcomes):4} answered,",
                    f"{process.memory_info().rss / 1e6:.0f} MB of memory, {waiting} uploads on disk",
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
