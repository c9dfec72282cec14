"""Timing a call within this process."""

from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import Any


def clock(job: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The median seconds of a job, and its last result."""
    seconds = []
    for _ in range(repeats):
        start = perf_counter()
        result = job()
        seconds.append(perf_counter() - start)
    return median(seconds), result
