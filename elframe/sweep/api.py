"""A sweep and its table, from one call."""

from collections.abc import Iterable, Mapping
from typing import Any

from elframe.arguments import checked
from elframe.errors import ElframeError
from elframe.evaluation.comparison import Comparison
from elframe.evaluation.runs import Run, find_run, list_runs
from elframe.experiment.config import Config, Settings, check_options
from elframe.experiment.problem import Problem
from elframe.experiment.provenance import provenance
from elframe.hashing import digest
from elframe.plugins.registry import registry
from elframe.plugins.specs import SolverSpec
from elframe.progress import Progress

from .executor import sweep
from .grid import grid, listed, problems, solvers, with_options


@checked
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
    stored = [run if isinstance(run, Run) else find_run(run) for run in listed(runs)]
    options = check_options(settings.pop("options", None) or {})
    # The command line passes on even what the user left out.
    swept = {name: listed(values) for name, values in settings.items() if values is not False}
    swept = {name: values for name, values in swept.items() if values}
    envs, folders, named = listed(env), listed(data), solvers(solver)
    if not named and swept.keys() & {"generator", "interpreter", "load"}:
        named = [{}]
    if stored and not named:
        if any([envs, folders, seeds != 1, fresh, jobs, threads, scheduler, swept, options]):
            raise ElframeError("Stored runs are compared as they are. A sweep needs --solver.")
        return Comparison(stored)
    if not named:
        raise ElframeError("Name the solvers to compare with --solver, or else stored runs.")
    posed = problems(envs, folders)
    scored = [_scored(one, posed, options) for one in named]
    unscored = [one for one, found in zip(named, scored, strict=True) if not found]
    made, failures = sweep(
        grid(posed, unscored, seeds, swept, options),
        jobs=jobs,
        threads=threads,
        scheduler=scheduler,
        fresh=fresh,
        progress=progress,
    )
    return Comparison([*made, *(run for found in scored for run in found), *stored], failures)


def _scored(solver: Settings, posed: list[Settings], options: Mapping[str, Any]) -> list[Run]:
    """The runs that `score` stored under this solver's name, for any of these problems."""
    name = solver.get("solver")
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
