"""The real server and a real browser, for benchmarks and tests."""

import json
import os
import shutil
import socket
import statistics
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).parent.parent
APP = (sys.executable, str(ROOT / "app.py"))
CHROMIUM = ("chromium", "chromium-browser", "google-chrome")


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]
    seconds_to_page: float


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(temporary: Path, command: Sequence[str] = APP, **variables: str) -> Iterator[Server]:
    """Run the app on a free loopback port, from `temporary` and with its temporary files there."""
    port = free_port()
    url, start = f"http://127.0.0.1:{port}", time.perf_counter()
    environment = os.environ | {"GRADIO_SERVER_PORT": str(port), "GRADIO_TEMP_DIR": str(temporary), **variables}
    process = subprocess.Popen(command, env=environment, cwd=temporary)
    try:
        while process.poll() is None and time.perf_counter() - start < 120:
            with suppress(OSError), urllib.request.urlopen(url):
                break
            time.sleep(0.05)
        else:
            raise RuntimeError("the server did not start")
        yield Server(url, process, time.perf_counter() - start)
    finally:
        process.terminate()
        process.wait(60)


def ask(server: Server, question: dict[str, Any], *pictures: bytes) -> dict[str, Any]:
    """What the page sends for one photo."""
    form = [("question", (None, json.dumps(question).encode())), *(("picture", ("photo", each)) for each in pictures)]
    return httpx.post(f"{server.url}/page_api/read", files=form, timeout=300, trust_env=False).raise_for_status().json()


def program(*names: str) -> str:
    for path in filter(None, map(shutil.which, names)):
        return path
    raise FileNotFoundError(f"{names[0]} is not on PATH")


@contextmanager
def chromium(*arguments: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program(*CHROMIUM), args=arguments)


def median_ms(work: Callable[[], object], repeats: int) -> float:
    """After one run that is not timed."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])
