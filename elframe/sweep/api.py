"""A sweep and its table, from one call."""

from collections.abc import Iterable, Mapping
from typing import Any

from elframe.errors import ElframeError, located
from elframe.evaluation.comparison import Comparison
from elframe.evaluation.runs import Run, find_run, list_runs
from elframe.experiment.config import Config, check_options
from elframe.experiment.problem import Problem
from elframe.experiment.provenance import provenance
from elframe.hashing import digest
from elframe.plugins.options import convert
from elframe.plugins.registry import registry
from elframe.plugins.specs import SolverSpec
from elframe.progress import Progress

from .executor import sweep
from .grid import Settings, grid, listed, problems, solvers, with_options


def compare(
    *,
    env: Any = None,
    data: Any = None,
    solver: Any = None,
    seeds: int = 1,
    runs: str | Run | Iterable[str | Run] | None = None,
    jobs: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    progress: Progress | None = None,
    **settings: Any,
) -> Comparison:
    """Every problem × solver × seed, beside any stored `runs`.

    `settings` are further fields of `Config`. Each of them, and each option, may be a list, and
    then every combination is run.

    An environment or a solver is an object, or a name with any options, as in
    `crn:interpreter=exact`. A solver may also be a name that `score` was given. A dictionary of
    solvers gives the rows' labels; a value in it may be settings, as in `{"generator": Mine()}`.
    """
    with located("--seeds, --jobs and --threads"):
        seeds, jobs, threads = (
            convert(seeds, int),
            *(convert(n, int | None) for n in (jobs, threads)),
        )
    stored = [run if isinstance(run, Run) else find_run(run) for run in listed(runs)]
    # The command line passes on even what the user left out.
    settings = {k: v for k, v in settings.items() if v is not False and listed(v) and v != {}}
    check_options(options := settings.get("options", {}))
    parts_only = not listed(solver) and settings.keys() & {"generator", "interpreter"}
    envs, folders, named = listed(env), listed(data), solvers("crn" if parts_only else solver)
    if stored and not named:
        if any([envs, folders, seeds != 1, fresh, jobs, threads, scheduler, settings]):
            raise ElframeError("Stored runs are compared as they are. A sweep needs --solver.")
        return Comparison(stored)
    if not named:
        raise ElframeError("Name the solvers to compare with --solver, or stored runs with --run.")
    posed = problems(envs, folders)
    scored = [_scored(one, posed, options) for one in named]
    unscored = [one for one, found in zip(named, scored, strict=True) if not found]
    swept, failures = sweep(
        grid(posed, unscored, seeds, settings),
        jobs=jobs,
        threads=threads,
        scheduler=scheduler,
        fresh=fresh,
        progress=progress,
    )
    return Comparison([*swept, *(run for found in scored for run in found), *stored], failures)


def _scored(solver: Settings, posed: list[Settings], options: Mapping[str, Any]) -> list[Run]:
    """The runs that `score` stored under this solver's name, for any of these problems."""
    name = solver["solver"]
    if not isinstance(name, str) or name in (spec.name for spec in registry().specs(SolverSpec)):
        return []
    variants = [
        Problem(Config.of(**v)) for problem in posed for v in with_options(problem, options)
    ]
    wanted = [_problem_key(provenance(problem.plan, problem).config) for problem in variants]
    return [
        run
        for run in list_runs()
        if run.record.solver == name
        and "answers" in run.record.config
        and _problem_key(run.record.config) in wanted
    ]


def _problem_key(resolved: Mapping[str, Any]) -> str:
    return digest(resolved["env"], resolved["options"]["env"], resolved["data_digest"])
