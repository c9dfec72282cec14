"""Running many configurations, of which only the missing ones cost anything."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import attrs

from elframe.cache import reads
from elframe.data.sources import FolderSource
from elframe.errors import ElframeError, describe
from elframe.evaluation.runs import Run, list_runs, runs_folder
from elframe.experiment.config import Config
from elframe.experiment.model import Model
from elframe.experiment.plan import Plan
from elframe.experiment.provenance import provenance
from elframe.experiment.running import evaluate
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
    cells = {}
    for config in configs:
        model = Model(config)
        cells[provenance(model.plan, model.problem).key_without()] = model.plan
    here = {key: plan for key, plan in cells.items() if plan.has_objects}
    if scheduler is not None and (here or any(plan.saved for plan in cells.values())):
        what = "A Python object" if here else "A saved model"
        raise ElframeError(f"{what} does not travel to a cluster. Leave --scheduler out.")
    if len(here) == len(cells) > 0 and (jobs, threads) != (None, None):
        raise ElframeError(
            "--jobs and --threads do not apply to objects, which run in this process."
        )
    # Beside objects, every cell runs here: with other threads it would train its parts anew.
    together = bool(here) and (jobs, threads) == (None, None)
    remote = scheduler is not None
    jobs = 1 if together else jobs or max(1, min(_MOST_JOBS, _cores() // 2))
    # Dask gives a worker one task for each of its cores.
    threads = threads or (1 if remote else max(1, _cores() // jobs))

    reusable = [] if fresh else [key for key in cells if key not in here]
    runs = {key: run for key in reusable if (run := _stored(key, threads, progress))}
    if runs:
        progress.note(f"{len(runs)} of {len(cells)} runs are stored already.")
    failures: dict[str, str] = {}
    if len(runs) == len(cells):
        return [runs[key] for key in cells], failures
    with progress.task("Runs", len(cells), len(runs)) as advance:

        def finish(key: str, result: Callable[[], Run]) -> None:
            try:
                runs[key] = result()
            except Exception as error:
                name = _name(cells[key])
                name += f" ({key[:8]})" if name in failures else ""
                failures[name] = describe(error)
                progress.note(f"{name} failed: {failures[name]}")
            advance(1)

        if together:
            here = {key: plan for key, plan in cells.items() if key not in runs}
        missing = {key: plan for key, plan in cells.items() if key not in runs and key not in here}
        if missing:
            place = _local(jobs) if scheduler is None else connect(scheduler, configs, progress)
            with place as executor:
                watcher, work_list = (
                    Progress() if remote else progress,
                    _jobs(missing, threads, remote),
                )
                futures = {
                    executor.submit(work, job, watcher): key for key, job in work_list.items()
                }
                for future in as_completed(futures):
                    finish(futures[future], partial(_keep, future))
        for key, plan in here.items():
            finish(key, partial(evaluate, Model(plan.config, progress)))
    return [runs[key] for key in cells if key in runs], failures


def _stored(key: str, threads: int, progress: Progress) -> Run | None:
    """The latest run that the same cell would give again."""
    for run in reversed(list_runs(key=key, progress=progress)):
        record = run.record
        # A game's error may have been a passing one, such as a lack of memory.
        if record.errors or not reads.unchanged(record.files):
            continue
        if not run.is_whole():
            progress.note(f"The run {run.path} is damaged, so it is made again.")
        elif all(used in (None, threads) for _, used in record.hardware):
            return run
    return None


def _name(plan: Plan) -> str:
    config = plan.config
    sizes = "".join(f", {n} {k}" for k, n in config.changed("rules", "observations").items())
    return f"{plan.label} on {plan.problem_label}{sizes}, seed {config.seed}"


def _jobs(cells: dict[str, Plan], threads: int, remote: bool) -> dict[str, Job]:
    @cache
    def contents(folder: str) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in FolderSource(Path(folder)).files()}

    jobs = {}
    for key, plan in cells.items():
        config = plan.config
        data = str(Path(config.data).resolve()) if isinstance(config.data, str) else None
        options = {option: spell(value) for option, value in config.options.items()}
        settings = attrs.asdict(config) | {"data": data, "options": options}
        files = contents(data) if remote and data else None
        jobs[key] = Job(_name(plan), settings, threads, key if remote else None, files)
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


def _keep(finished: Future[tuple[str, bytes]]) -> Run:
    name, content = finished.result()
    if not (path := runs_folder() / Path(name).name).exists():
        with atomic_write(path) as file:
            file.write(content)
    return Run(path)
