"""Many photos at once: one per core, which is faster than all cores on each photo."""

import os
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import cv2
from tqdm import tqdm

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_THREADS = 8


def cores() -> int:
    """As many as a container's quota and `OMP_NUM_THREADS` allow."""
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(wanted)) if wanted.isdecimal() else min(cv2.getNumberOfCPUs(), MOST_THREADS)


def each_in_order(work: Callable[[Item], Result], items: Sequence[Item], title: str) -> Generator[Result, None, None]:
    """Yield the results in order behind a progress bar, never working more than a few items ahead."""
    if len(items) <= 1:
        yield from map(work, items)
        return
    threads, opencv_threads = cores(), cv2.getNumThreads()
    cv2.setNumThreads(0)
    pool = ThreadPoolExecutor(threads)
    ahead: deque[Future[Result]] = deque(pool.submit(work, item) for item in items[: 3 * threads])
    try:
        for index in tqdm(range(3 * threads, len(items) + 3 * threads), title, unit="photo", mininterval=0.5):
            yield ahead.popleft().result()
            if index < len(items):
                ahead.append(pool.submit(work, items[index]))
    finally:
        pool.shutdown(cancel_futures=True)
        cv2.setNumThreads(opencv_threads)
