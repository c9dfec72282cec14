"""A sweep and its table, from one call."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from attrs import evolve

from elframe.arguments import checked
from elframe.errors import ElframeError
from elframe.evaluation.comparison import Comparison
from elframe.evaluation.runs import Run, find_run
from elframe.experiment.config import check_options
from elframe.progress import Progress

from .executor import sweep
from .grid import grid, listed, problems, solvers
from .scored import refuse_idle, scored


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
    found = [scored(one, posed, swept, options) for one in named]
    unscored = [one for one, runs in zip(named, found, strict=True) if not runs]
    if not unscored:
        sweeping = {"seeds": seeds != 1, "fresh": fresh, "jobs": jobs, "threads": threads}
        given = [name for name, value in (sweeping | {"scheduler": scheduler}).items() if value]
        refuse_idle([*swept, *given], options, posed)
    made, failures = sweep(
        [evolve(config, fresh=fresh) for config in grid(posed, unscored, seeds, swept, options)],
        jobs=jobs,
        threads=threads,
        scheduler=scheduler,
        fresh=fresh,
        progress=progress,
    )
    return Comparison([*made, *chain.from_iterable(found), *stored], failures)
