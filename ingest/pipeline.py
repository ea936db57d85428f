"""Overlap of reading, working and sending, with a bounded amount in hand."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

_In = TypeVar("_In")
_Out = TypeVar("_Out")


def overlapped(work: Callable[[_In], _Out], inputs: Iterable[_In], threads: int) -> Iterator[_Out]:
    """`map` on threads, in order. Unlike `Executor.map` it reads only one input ahead, so memory stays flat."""
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[_Out]] = deque()
    try:
        for value in inputs:
            running.append(pool.submit(work, value))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
