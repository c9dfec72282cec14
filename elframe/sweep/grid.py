"""From what `compare` is asked for to the configuration of each cell."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, get_args, get_origin, get_type_hints

import attrs

from elframe.errors import ElframeError, flag
from elframe.experiment.config import PROBLEM_SETTINGS, SOLVER_SETTINGS, Config
from elframe.experiment.plan import Plan

Settings = dict[str, Any]

_AFTER_COLON = {"env": PROBLEM_SETTINGS, "solver": (*SOLVER_SETTINGS, "name")}


class Each(list[Any]):
    """Values to sweep over, even for an option whose one value is a list."""


def listed(values: Any) -> list[Any]:
    """One value or several, as a list."""
    if isinstance(values, Iterable) and not isinstance(values, str | Mapping):
        return [values] if hasattr(values, "columns") else list(values)
    return [] if values is None else [values]


def stem(text: str) -> str:
    """A name without the options that may follow it."""
    return text.partition(":")[0].strip()


def read_name(value: object, scope: str) -> Settings:
    """The settings of an `env` or a `solver`, named as in `crn:interpreter=exact,effort=2`."""
    if not isinstance(value, str):
        return {scope: value, "options": {}}
    name, _, after = value.partition(":")
    settings: Settings = {scope: stem(value), "options": {}}
    # A comma may also stand within a value, as in `widths=8,16`.
    for part in re.split(r",(?=\s*[\w.-]+\s*=)", after) if after else ():
        key, equals, text = (piece.strip() for piece in part.partition("="))
        if not equals:
            raise ElframeError(f"Write {value!r} as {name}:KEY=VALUE,KEY=VALUE.")
        plain = key in _AFTER_COLON[scope]
        place, key = (settings, key) if plain else (settings["options"], _scoped(key, scope))
        if key in place:
            raise ElframeError(f"{value!r} gives {key} twice. Name it once for each value.")
        place[key] = text
    return settings


def solvers(given: Any) -> list[Settings]:
    """Names or objects; or a dictionary of those, or of settings, by their rows' labels."""
    if not isinstance(given, Mapping):
        return [read_name(solver, "solver") for solver in listed(given)]
    rows = []
    for label, value in given.items():
        own = dict(value) if isinstance(value, Mapping) else {"solver": value}
        named = read_name(own.pop("solver", "crn"), "solver")
        rows.append(_merged(named, own, {"name": str(label)}))
    return rows


def problems(envs: Sequence[Any], folders: Sequence[Any]) -> list[Settings]:
    """One environment gives its meaning to the folders, as it does in `run`."""
    named = [read_name(env, "env") for env in envs]
    if folders and len(named) > 1:
        raise ElframeError("With --data, name at most one --env: the one that the data is from.")
    return [{"data": folder} | (named or [{}])[0] for folder in folders] or named or [{}]


def grid(
    problems: Sequence[Settings], solvers: Sequence[Settings], seeds: int, shared: Settings
) -> list[Config]:
    """Each `shared` setting goes to the cells that it applies to, and must apply to one."""
    if seeds < 1:
        raise ElframeError(f"--seeds must be at least 1, not {seeds}.")
    swept = {name: listed(values) for name, values in shared.items() if name != "options"}
    options = shared.get("options", {})
    configs, unused = [], {*swept, *options}
    for problem, settings, solver in product(problems, _combinations(swept), solvers):
        cell = _merged(problem, solver)
        # The parts come first, since they decide which other settings mean anything.
        for names in (("load", "generator", "interpreter"), settings):
            plan = Plan.of(Config.of(**cell))
            fitting = {n: settings[n] for n in names if n in settings and not plan.is_idle(n)}
            unused -= fitting.keys() - {*problem, *solver}
            cell = fitting | cell
        kinds = _option_types(Plan.of(Config.of(**cell)), options)
        unused -= kinds.keys() - cell["options"].keys()
        for chosen in _combinations({name: _values(options[name], kinds[name]) for name in kinds}):
            configs += _seeded(_merged({"options": chosen}, cell), "env" in problem, seeds)
    for name in sorted(unused) if configs else ():
        spelt = f"The option {name}" if name in options else flag(name)
        raise ElframeError(f"{spelt} applies to none of these runs. See `elframe list`.")
    return configs


def with_options(problem: Settings, shared: Mapping[str, Any]) -> Iterator[Settings]:
    """A problem's settings, with those of the `shared` options that its environment has."""
    kinds = _option_types(Plan.of_problem(Config.of(**problem)), shared)
    for chosen in _combinations({name: _values(shared[name], kinds[name]) for name in kinds}):
        yield _merged({"options": chosen}, problem)


def _seeded(cell: Settings, names_env: bool, seeds: int) -> list[Config]:
    if cell.get("load"):
        # It meets the games of its rivals, and just once, since no seed changes it.
        cell.setdefault("benchmark_seed", cell.setdefault("seed", 0))
        if names_env and (env := Plan.of_problem(Config(env=cell["env"])).env):
            usual = {f"env.{key}": value for key, value in attrs.asdict(env.options).items()}
            cell = _merged({"options": usual}, cell)
        return [Config.of(**cell)]
    first = Config.of(**cell)
    return [attrs.evolve(first, seed=first.seed + step) for step in range(seeds)]


def _scoped(key: str, scope: str) -> str:
    return key if "." in key else f"{scope}.{key}"


def _merged(*layers: Settings) -> Settings:
    """Later layers win, option by option."""
    options = {name: value for layer in layers for name, value in layer.get("options", {}).items()}
    return {name: value for layer in layers for name, value in layer.items()} | {"options": options}


def _combinations(swept: Mapping[str, Sequence[Any]]) -> list[Settings]:
    return [dict(zip(swept, values, strict=True)) for values in product(*swept.values())]


def _option_types(plan: Plan, names: Iterable[str]) -> dict[str, Any]:
    """The type of each of these options that something in the plan takes."""
    return {
        name: get_type_hints(type(component.options))[field]
        for name in names
        for component in plan.components.values()
        if (field := component.field_of(name))
    }


def _values(given: Any, kind: Any) -> list[Any]:
    """A list is one value of an option that takes a list, unless its entries are lists too."""
    values = [given] if given is None else listed(given)
    if isinstance(given, Each) or not any(
        get_origin(one) is tuple for one in (kind, *get_args(kind))
    ):
        return values
    return values if values and all(isinstance(v, list | tuple) for v in values) else [given]
