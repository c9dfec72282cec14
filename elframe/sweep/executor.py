"""Running many configurations, of which only the missing ones cost anything."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from functools import partial

from elframe.cache import reads
from elframe.errors import ElframeError, describe
from elframe.evaluation.runs import Run, list_runs
from elframe.experiment.config import Config
from elframe.experiment.model import Model
from elframe.experiment.plan import Plan, check_benchmark_seed
from elframe.experiment.provenance import provenance
from elframe.experiment.running import evaluate
from elframe.progress import Progress

from .dask import run_on_cluster
from .local import Shares, run_locally
from .worker import name_of

Cells = Mapping[str, Plan]
"""By the key that each one's run will have."""
Attempts = Generator[tuple[str, Callable[[], Run]], None, None]
"""Each cell's key, with what returns its run or raises its failure. Closing it stops the rest."""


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
    cells = {provenance(m.plan, m.problem).key_without(): m.plan for m in map(Model, configs)}
    check_benchmark_seed(cells.values())
    _check_place(cells, jobs, threads, scheduler)
    stored = _stored(cells, progress)
    # Dask gives a worker one task for each of its cores.
    shares = Shares.of(len(cells), jobs, threads or (1 if scheduler else None), stored)
    runs = {run.record.key: run for run in stored if not fresh and shares.would_give(run)}
    if runs:
        progress.note(f"{len(runs)} of {len(cells)} runs are stored already.")
    failures: dict[str, str] = {}
    if missing := {key: plan for key, plan in cells.items() if key not in runs}:
        # Beside objects, every cell runs here: with other threads it would train its parts anew.
        together = not (jobs or threads) and any(plan.has_objects for plan in cells.values())
        away = {key: plan for key, plan in missing.items() if not (together or plan.has_objects)}
        attempts = _attempt(missing, away, shares, scheduler, not fresh, progress)
        made, failures = _collect(missing, attempts, progress)
        runs |= made
    return [runs[key] for key in cells if key in runs], failures


def _check_place(
    cells: Cells, jobs: int | None, threads: int | None, scheduler: str | None
) -> None:
    """Refuses a way to run the cells that cannot work, or would be ignored."""
    objects = [plan.has_objects for plan in cells.values()]
    if any(size is not None and size < 1 for size in (jobs, threads)):
        raise ElframeError("--jobs and --threads must be at least 1.")
    if objects and all(objects) and (jobs or threads):
        raise ElframeError(
            "--jobs and --threads do not apply to objects, which run in this process."
        )
    if scheduler is None:
        return
    if jobs:
        raise ElframeError("--jobs does not apply with --scheduler: the cluster's workers decide.")
    if any(objects) or any(plan.saved for plan in cells.values()):
        what = "A Python object" if any(objects) else "A saved model"
        raise ElframeError(f"{what} does not travel to a cluster. Leave --scheduler out.")


def _stored(cells: Cells, progress: Progress) -> list[Run]:
    """The runs that these cells would give again, thread counts aside. Each one's oldest first."""
    sound = []
    for key in (key for key, plan in cells.items() if not plan.has_objects):
        for run in list_runs(key=key, progress=progress):
            # A game's error may have been a passing one, such as a lack of memory.
            if run.record.key != key or run.record.errors or reads.changed(run.record.files):
                continue
            if run.is_whole():
                sound.append(run)
            else:
                progress.note(f"{run.damaged('a checksum is wrong').message} It is left out.")
    return sound


def _attempt(
    cells: Cells, away: Cells, shares: Shares, scheduler: str | None, mend: bool, progress: Progress
) -> Attempts:
    """Those that are `away` run in processes of their own, and then the rest in this one."""
    if scheduler is None:
        yield from run_locally(away, shares, mend, progress)
    else:
        yield from run_on_cluster(scheduler, away, shares.threads, mend, progress)
    for key, plan in cells.items():
        if key not in away:
            yield key, partial(evaluate, Model(plan.config, progress), mend=mend)


def _collect(
    cells: Cells, attempts: Attempts, progress: Progress
) -> tuple[dict[str, Run], dict[str, str]]:
    runs: dict[str, Run] = {}
    failures: dict[str, str] = {}
    with progress.task("Runs", len(cells)) as advance, closing(attempts):
        for key, outcome in attempts:
            try:
                runs[key] = outcome()
            except Exception as error:
                name = name_of(cells[key])
                name += f" ({key[:8]})" if name in failures else ""
                failures[name] = describe(error)
                progress.note(f"{name} failed: {failures[name]}")
            advance(1)
    return runs, failures
