"""From what `compare` is asked for to the configuration of each cell."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

import attrs

from elframe.errors import ElframeError
from elframe.experiment.config import SOLVER_SETTINGS, Config, flag
from elframe.plugins.specs import EnvironmentSpec, NoOptions, SolverSpec


def stem(text: str) -> str:
    """A name without the options that may follow it."""
    return text.partition(":")[0].strip()


def read_name(text: str, scope: str) -> dict[str, Any]:
    """The settings of an `env` or a `solver` named as in `crn:interpreter=exact,effort=2`."""
    name, _, listed = text.partition(":")
    settings: dict[str, Any] = {scope: stem(text), "options": {}}
    # A comma may also stand within a value, as in `widths=8,16`.
    for part in re.split(r",(?=\s*[\w.-]+\s*=)", listed) if listed else ():
        key, equals, value = (piece.strip() for piece in part.partition("="))
        if not equals:
            raise ElframeError(f"Write {text!r} as {name}:KEY=VALUE,KEY=VALUE.")
        if scope == "solver" and key in SOLVER_SETTINGS:
            settings[key] = value
        else:
            settings["options"][f"{scope}.{key.removeprefix(scope + '.')}"] = value
    return settings


def problems(envs: Sequence[str], folders: Sequence[Any]) -> list[dict[str, Any]]:
    """One environment gives its meaning to the folders, as it does in `run`."""
    named = [read_name(text, "env") for text in envs]
    if folders and len(named) > 1:
        raise ElframeError("With --data, name at most one --env: the one that the data is from.")
    return [{"data": folder} | (named or [{}])[0] for folder in folders] or named or [{}]


def grid(
    problems: Sequence[Mapping[str, Any]],
    solvers: Sequence[str],
    sizes: Iterable[tuple[int | None, int | None]],
    seeds: int,
    shared: Mapping[str, Any],
) -> list[Config]:
    """Each `shared` setting goes to the cells that it applies to, and must apply to one."""
    if seeds < 1:
        raise ElframeError(f"--seeds must be at least 1, not {seeds}.")
    shared = dict(shared)
    options = shared.pop("options", {})
    configs, unused = [], {*shared, *options}
    named = [read_name(text, "solver") for text in solvers]
    for problem, (rules, observations), solver in product(problems, sizes, named):
        load = solver.get("load") or shared.get("load")
        bare = Config.of(
            env=problem.get("env"), data=problem.get("data"), solver=solver["solver"], load=load
        )
        common = {name: shared[name] for name in shared if name not in bare.idle_settings()}
        fitting = _fit(options, "env", bare.env_spec) | _fit(options, "solver", bare.solver_spec)
        unused -= {*common, *fitting}
        own = fitting | problem.get("options", {}) | solver["options"]
        cell = {**common, **problem, **solver, "options": own}
        if load:
            # It meets the games of its rivals, and just once, since no seed changes it.
            cell.setdefault("benchmark_seed", cell.setdefault("seed", 0))
            if "env" in problem:
                usual = attrs.asdict(Config(env=problem["env"]).env_options)
                cell["options"] = {f"env.{key}": value for key, value in usual.items()} | own
        first = Config.of(**cell, rules=rules, observations=observations)
        steps = range(1 if load else seeds)
        configs += [attrs.evolve(first, seed=first.seed + step) for step in steps]
    for name in sorted(unused) if configs else ():
        spelt = f"-o {name}" if name in options else flag(name)
        raise ElframeError(f"{spelt} applies to none of these runs. See `elframe list`.")
    return configs


def with_options(problem: Mapping[str, Any], shared: Mapping[str, Any]) -> dict[str, Any]:
    """A problem's settings, with those of the `shared` options that its environment has."""
    fitting = _fit(shared, "env", Config.of(**problem).env_spec)
    return {**problem, "options": fitting | problem.get("options", {})}


def _fit(
    options: Mapping[str, Any], scope: str, spec: EnvironmentSpec | SolverSpec | None
) -> dict[str, Any]:
    known = {f"{scope}.{name}" for name in attrs.fields_dict(spec.options if spec else NoOptions)}
    return {name: options[name] for name in options if name.replace("-", "_") in known}
