"""Many photos at once: one per core, which is faster than all cores on each photo."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import cv2
import torch
from tqdm import tqdm

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_THREADS = 8


def each_in_order(work: Callable[[Item], Result], items: Sequence[Item], title: str) -> Generator[Result, None, None]:
    """Yield the results in order behind a progress bar, never working more than a few items ahead."""
    if len(items) <= 1:
        yield from map(work, items)
        return
    torch_threads, opencv_threads = torch.get_num_threads(), cv2.getNumThreads()
    threads = min(torch_threads, MOST_THREADS)
    cv2.setNumThreads(0)
    pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
    ahead: deque[Future[Result]] = deque(pool.submit(work, item) for item in items[: 3 * threads])
    try:
        for index in tqdm(range(3 * threads, len(items) + 3 * threads), title, unit="photo", mininterval=0.5):
            yield ahead.popleft().result()
            if index < len(items):
                ahead.append(pool.submit(work, items[index]))
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(torch_threads)
        cv2.setNumThreads(opencv_threads)
