"""This machine as the place where a sweep's cells run."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from functools import partial
from threading import Event

from attrs import frozen

from elframe.evaluation.runs import Run, keep_run
from elframe.experiment.plan import Plan
from elframe.progress import Progress

from .worker import THREAD_VARIABLES, Job, work

_MOST_JOBS = 4  # By default, that is: each may take gigabytes.


@frozen
class Shares:
    """How the cores are divided."""

    jobs: int
    threads: int | None
    """Of each job. None leaves it to the libraries, as `run` does."""

    @classmethod
    def of(
        cls, cells: int, jobs: int | None, threads: int | None, stored: Sequence[Run]
    ) -> "Shares":
        """Other threads mean other arithmetic, and so other networks, trained anew.

        So unless it is told otherwise, a sweep carries on as its stored runs began.
        """
        cores = _cores()
        if jobs:
            return cls(jobs, threads or max(1, cores // jobs))
        latest_first = sorted(stored, key=lambda run: run.record.created, reverse=True)
        earlier = (count for run in latest_first for count in _thread_counts(run))
        threads = threads or next((count for count in earlier if count <= cores), None)
        jobs = max(1, min(_MOST_JOBS, cells, cores // max(2, threads or 0)))
        return cls(jobs, threads or (cores // jobs if jobs > 1 else None))

    def would_give(self, run: Run) -> bool:
        """Whether the run's networks had the threads that they would get now."""
        return _thread_counts(run) <= {self.threads}


def run_locally(
    cells: Mapping[str, Plan], shares: Shares, mend: bool, progress: Progress
) -> Iterator[tuple[str, Callable[[], Run]]]:
    """Each cell's key as it ends, with what returns its run. A thread waits for each process."""
    stop, executor = Event(), ThreadPoolExecutor(shares.jobs)
    try:
        keys = {
            executor.submit(work, Job.of(plan, shares.threads, mend), progress, stop.is_set): key
            for key, plan in cells.items()
        }
        for future in as_completed(keys):
            yield keys[future], partial(_keep, future, progress)
    finally:
        stop.set()
        executor.shutdown(cancel_futures=True)


def _keep(finished: Future[tuple[str, bytes]], progress: Progress) -> Run:
    return keep_run(*finished.result(), progress)


def _thread_counts(run: Run) -> set[int]:
    return {threads for _, threads in run.record.hardware if threads}


def _cores() -> int:
    """How many cores are ours to use. A thread count in the environment says so too."""
    limit = os.environ.get(THREAD_VARIABLES[0], "")
    if limit.isdecimal() and int(limit):
        return int(limit)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
