"""The rows of a comparison that `score` has made already."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from attrs import asdict, evolve

from elframe.errors import ElframeError, flag
from elframe.evaluation.runs import Run
from elframe.exchange.batches import latest, scored_runs
from elframe.exchange.descriptions import description_in
from elframe.experiment.config import PROBLEM_SETTINGS, Config, Settings
from elframe.experiment.plan import Plan
from elframe.experiment.problem import Problem
from elframe.experiment.provenance import provenance
from elframe.files import user_path
from elframe.hashing import digest
from elframe.plugins.options import convert
from elframe.plugins.registry import registry
from elframe.plugins.specs import SolverSpec

from .grid import with_options


def scored(
    solver: Settings, posed: list[Settings], swept: Settings, options: Settings
) -> list[Run]:
    """The runs that `score` stored under this solver's name, for any of these problems."""
    name = solver.get("solver")
    if not isinstance(name, str) or name in (spec.name for spec in registry().specs(SolverSpec)):
        return []
    if not (runs := latest(scored_runs(name))):
        return []
    for setting in sorted(
        {*solver, *solver["options"]} - {"solver", "options", "name", "scramble"}
    ):
        raise ElframeError(
            f"{name} is answers that were scored, to which {setting} does not apply."
        )
    wanted = [
        conditions
        for problem in posed
        for variant in with_options(problem, options)
        for conditions in _conditions(variant)
    ]
    chosen = {setting: swept[setting] for setting in PROBLEM_SETTINGS if setting in swept}
    chosen |= {"scramble": [convert(solver["scramble"], bool)]} if "scramble" in solver else {}
    found = [
        run
        for run in runs
        if any(_facts(run).items() >= conditions.items() for conditions in wanted)
        and all(_facts(run)[setting] in values for setting, values in chosen.items())
    ]
    if not found:
        others = ", ".join(dict.fromkeys(run.record.problem for run in runs))
        raise ElframeError(f"{name!r} was not scored on this problem, but on: {others}.")
    for run in found:
        run.record = evolve(run.record, label=solver.get("name", run.record.label))
    return found


def refuse_idle(given: Iterable[str], options: Iterable[str], posed: list[Settings]) -> None:
    """For a comparison in which nothing is run, and so only the problem can be chosen."""
    plans = [Plan.of_problem(Config.of(**problem)) for problem in posed]
    idle = [flag(name) for name in given if name not in PROBLEM_SETTINGS]
    idle += [name for name in options if not any(p.env and p.env.field_of(name) for p in plans)]
    if idle:
        raise ElframeError(
            f"{idle[0]} does not apply to answers that were scored: they are compared as they are."
        )


def _conditions(settings: Settings) -> list[Settings]:
    """The facts of a run on this problem. An export also stands for what it was made from."""
    folder = settings.get("data")
    export = description_in(user_path(folder)) if isinstance(folder, str | PathLike) else None
    conditions = [_resolved(settings, settings.keys() & set(PROBLEM_SETTINGS))]
    if export:
        pinned = (*PROBLEM_SETTINGS, "benchmark_seed", "split", "scramble")
        conditions.append(_resolved(export.settings, pinned) | export.size)
    return conditions


def _resolved(settings: Settings, pinned: Iterable[str]) -> Settings:
    problem = Problem(Config.of(**settings))
    config = provenance(problem.plan, problem).config
    return _problem_of(config) | {name: config[name] for name in pinned}


def _facts(run: Run) -> Settings:
    config, size = run.record.config, asdict(run.record.training)
    return {"board": None, "noise": 0.0, **config, **_problem_of(config), **size}


def _problem_of(config: Mapping[str, Any]) -> Settings:
    return {
        "env": config["env"],
        "options": digest(config["options"]["env"]),  # A stored run has lists for tuples.
        "data_digest": config["data_digest"],
    }
