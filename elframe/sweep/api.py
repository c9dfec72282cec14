"""A sweep and its table, from one call."""

from collections.abc import Iterable
from itertools import product
from os import PathLike
from typing import Any, TypeAlias, TypeVar

from elframe.errors import ElframeError
from elframe.evaluation.comparison import Comparison
from elframe.evaluation.runs import Run, find_run, list_runs
from elframe.experiment.config import Config
from elframe.experiment.provenance import provenance
from elframe.hashing import digest
from elframe.jsonl import Record
from elframe.plugins.registry import registry
from elframe.plugins.specs import SolverSpec
from elframe.progress import Progress

from .executor import sweep
from .grid import grid, problems, stem, with_options

T = TypeVar("T")
Many: TypeAlias = T | Iterable[T] | None


def compare(
    *,
    env: Many[str] = None,
    data: Many[str | PathLike[str]] = None,
    solver: Many[str] = None,
    rules: Many[int] = None,
    observations: Many[int] = None,
    seeds: int = 1,
    runs: Many[str | Run] = None,
    jobs: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    progress: Progress | None = None,
    **settings: Any,
) -> Comparison:
    """Every problem × training size × solver × seed, beside any stored `runs`.

    An environment or a solver may be named with options, as in `crn:interpreter=exact`, and a
    solver may also be a name that `score` was given. `settings` are further fields of `Config`.
    """
    stored = [run if isinstance(run, Run) else find_run(run) for run in _listed(runs)]
    envs, folders, names = _listed(env), _listed(data), _listed(solver)
    # The command line passes on even what the user left out.
    settings = {k: v for k, v in settings.items() if v is not False and v not in (None, {})}
    if stored and not names:
        asked = [envs, folders, _listed(rules), _listed(observations), seeds != 1, fresh, scheduler]
        if any(asked) or settings:
            raise ElframeError("Stored runs are compared as they are. A sweep needs --solver.")
        return Comparison(stored)
    if not names:
        raise ElframeError("Name the solvers to compare with --solver, or stored runs with --run.")
    posed = problems(envs, folders)
    plugins = {spec.name for spec in registry().specs(SolverSpec)}
    options = settings.get("options", {})
    scored = {name: _scored(name, posed, options) for name in names if stem(name) not in plugins}
    sizes = list(product(_listed(rules) or [None], _listed(observations) or [None]))
    configs = grid(posed, [name for name in names if not scored.get(name)], sizes, seeds, settings)
    swept, failures = sweep(
        configs, jobs=jobs, threads=threads, scheduler=scheduler, fresh=fresh, progress=progress
    )
    return Comparison(
        [*swept, *(run for found in scored.values() for run in found), *stored], failures
    )


def _scored(name: str, posed: list[dict[str, Any]], options: Record) -> list[Run]:
    """The runs that `score` stored under this name, for any of these problems."""
    configs = (Config.of(**with_options(problem, options)) for problem in posed)
    wanted = [_problem_key(provenance(config, solver=False)["config"]) for config in configs]
    return [
        run
        for run in list_runs()
        if run.summary["solver"] == name
        and "answers" in run.summary["config"]
        and _problem_key(run.summary["config"]) in wanted
    ]


def _problem_key(resolved: Record) -> str:
    return digest(resolved["env"], resolved["options"]["env"], resolved["data_digest"])


def _listed(values: Any) -> list[Any]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return list(values)
    return [] if values is None else [values]
