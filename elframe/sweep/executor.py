"""Running many configurations, of which only the missing ones cost anything."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import attrs

from elframe.data.folders import data_files
from elframe.errors import ElframeError, describe
from elframe.evaluation.runs import Run, list_runs, runs_folder
from elframe.experiment.config import Config
from elframe.experiment.provenance import provenance, run_key
from elframe.files import atomic_write
from elframe.plugins.options import spell
from elframe.progress import Progress

from .dask import connect
from .worker import THREAD_VARIABLES, Job, stop_all, work

_MOST_JOBS = 4  # By default, that is: each may take gigabytes.


def sweep(
    configs: Sequence[Config],
    *,
    jobs: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    progress: Progress | None = None,
) -> tuple[list[Run], dict[str, str]]:
    """The runs of these configurations, in order, and the reason for each cell that failed."""
    progress = progress or Progress()
    if scheduler is not None and jobs is not None:
        raise ElframeError("--jobs does not apply with --scheduler: the cluster's workers decide.")
    if min(1 if size is None else size for size in (jobs, threads)) < 1:
        raise ElframeError("--jobs and --threads must be at least 1.")
    for config in configs:
        config.check_solver()
        if config.load is not None and scheduler is not None:
            raise ElframeError("A saved model does not travel to a cluster. Leave --scheduler out.")
    cells = {run_key(provenance(config)): config for config in configs}
    stored = {key: [] if fresh else list_runs(key=key, progress=progress) for key in cells}
    # A game's error may have been a passing one, such as a lack of memory.
    runs = {key: run for key in cells for run in stored[key] if not run.summary["errors"]}
    missing = {key: config for key, config in cells.items() if key not in runs}
    if runs:
        progress.note(f"{len(runs)} of {len(cells)} runs are stored already.")
    failures = {}
    if missing:
        remote = scheduler is not None
        jobs = min(len(missing), jobs or max(1, min(_MOST_JOBS, _cores() // 2)))
        # Dask gives a worker one task for each of its cores.
        work_list = _jobs(missing, threads or (1 if remote else max(1, _cores() // jobs)), remote)
        place = _local(jobs) if scheduler is None else connect(scheduler, configs, progress)
        with place as executor, progress.task("Runs", len(cells), len(runs)) as advance:
            watcher = Progress() if remote else progress
            futures = {executor.submit(work, job, watcher): key for key, job in work_list.items()}
            for future in as_completed(futures):
                name = work_list[key := futures[future]].name
                try:
                    result = future.result()
                except Exception as error:
                    failures[name] = describe(error)
                    progress.note(f"{name} failed: {failures[name]}")
                else:
                    runs[key] = _keep(*result)
                advance(1)
    return [runs[key] for key in cells if key in runs], failures


def _jobs(cells: dict[str, Config], threads: int, remote: bool) -> dict[str, Job]:
    @cache
    def contents(folder: str) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in data_files(Path(folder))}

    jobs = {}
    for key, config in cells.items():
        sizes = "".join(f", {n} {k}" for k, n in config.changed("rules", "observations").items())
        name = f"{config.label('solver')} on {config.problem}{sizes}, seed {config.seed}"
        data = None if config.data is None else str(Path(config.data).resolve())
        options = {option: spell(value) for option, value in config.options.items()}
        settings = attrs.asdict(config) | {"data": data, "options": options}
        files = contents(data) if remote and data else None
        jobs[key] = Job(name, settings, threads, key if remote else None, files)
    return jobs


@contextmanager
def _local(jobs: int) -> Iterator[Executor]:
    """Threads that each wait for one process."""
    with ThreadPoolExecutor(jobs) as executor:
        try:
            yield executor
        except BaseException:
            executor.shutdown(wait=False, cancel_futures=True)
            stop_all()
            raise


def _cores() -> int:
    """How many cores are ours to use. A thread count in the environment says so too."""
    limit = os.environ.get(THREAD_VARIABLES[0], "")
    if limit.isdecimal() and int(limit):
        return int(limit)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _keep(name: str, content: bytes) -> Run:
    if not (path := runs_folder() / Path(name).name).exists():
        with atomic_write(path) as file:
            file.write(content)
    return Run(path)
