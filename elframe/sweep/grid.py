"""From what `compare` is asked for to the configuration of each cell."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, get_args, get_origin, get_type_hints

import attrs

from elframe.errors import ElframeError, flag
from elframe.experiment.config import SOLVER_SETTINGS, Config, Settings, check_options, read_name
from elframe.experiment.plan import Plan, with_settings


class Each(list[Any]):
    """Values to sweep over, even for an option whose one value is a list."""


def listed(values: Any) -> list[Any]:
    """One value or several, as a list."""
    if isinstance(values, Iterable) and not isinstance(values, str | Mapping):
        return [values] if hasattr(values, "columns") else list(values)
    return [] if values is None else [values]


def solvers(given: Any) -> list[Settings]:
    """Names, objects or settings; or a dictionary of those, by their rows' labels."""
    if isinstance(given, Mapping):
        return [_solver(value) | {"name": str(label)} for label, value in given.items()]
    return list(map(_solver, listed(given)))


def problems(envs: Sequence[Any], folders: Sequence[Any]) -> list[Settings]:
    """One environment gives its meaning to the folders, as it does in `run`."""
    named = [read_name(env, "env") for env in envs]
    if folders and len(named) > 1:
        raise ElframeError("With --data, name at most one --env: the one that the data is from.")
    return [{"data": folder} | (named or [{}])[0] for folder in folders] or named or [{}]


def grid(
    problems: Sequence[Settings],
    solvers: Sequence[Settings],
    seeds: int,
    swept: Mapping[str, Sequence[Any]],
    options: Mapping[str, Any],
) -> list[Config]:
    """Each `swept` setting and each option goes to the cells that it applies to.

    It must apply to one. What a problem or a solver has of its own comes first.
    """
    if seeds < 1:
        raise ElframeError(f"--seeds must be at least 1, not {seeds}.")
    configs, unused = [], {*swept, *options}
    for problem, shared, solver in product(problems, _combinations(swept), solvers):
        own_lists = {name: listed(solver[name]) or [None] for name in solver if name != "options"}
        for one in _combinations(own_lists):
            own = _merged(problem, solver, one)
            cell = _with_applicable(own, shared)
            values = _option_values(Plan.of(_config(cell)), {**options, **own["options"]})
            unused -= {*cell, *values} - {*own, *own["options"]}
            lists = {**swept, **own_lists, **values}
            for chosen in _combinations(values):
                variant = _named(_merged(cell, {"options": chosen}), lists)
                configs += _seeded(variant, "env" in problem, seeds)
    for name in sorted(unused) if configs else ():
        spelt = f"The option {name}" if name in options else flag(name)
        raise ElframeError(f"{spelt} applies to none of these runs. See `elframe list`.")
    return configs


def with_options(problem: Settings, shared: Mapping[str, Any]) -> Iterator[Settings]:
    """A problem's settings, with those of the `shared` options that its environment has."""
    for chosen in _combinations(_option_values(Plan.of_problem(_config(problem)), shared)):
        yield _merged({"options": chosen}, problem)


def _solver(value: Any) -> Settings:
    if not isinstance(value, Mapping):
        return read_name(value, "solver")
    own = {**value, "options": check_options(value.get("options", {}))}
    return _merged(read_name(own.pop("solver", None), "solver"), own)


def _with_applicable(own: Settings, shared: Settings) -> Settings:
    """A cell's own settings, and the shared ones that mean something to its solver."""
    cell = own
    # These come first, since they decide which of the others mean anything.
    for names in (("load", "generator", "interpreter", "active"), shared):
        plan = Plan.of(_config(cell))
        cell = {n: shared[n] for n in names if n in shared and not plan.is_idle(n)} | cell
    return cell


def _named(cell: Settings, lists: Mapping[str, Sequence[Any]]) -> Settings:
    """A row that has a label gets the values that tell it from the others of that label."""
    if not cell.get("name"):
        return cell
    plan = Plan.of(Config.of(**cell))
    values = {name: plan.setting(name) for name in SOLVER_SETTINGS if name in cell}
    values |= {n: value for n, value in cell["options"].items() if not n.startswith("env.")}
    varied = {n.removeprefix("solver."): v for n, v in values.items() if len(lists.get(n, ())) > 1}
    return cell | {"name": with_settings(cell["name"], varied)}


def _config(cell: Settings) -> Config:
    """Without the options, which may still be lists."""
    return Config.of(**cell | {"options": {}})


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


def _merged(*layers: Settings) -> Settings:
    """Later layers win, option by option."""
    options = {name: value for layer in layers for name, value in layer.get("options", {}).items()}
    return {name: value for layer in layers for name, value in layer.items()} | {"options": options}


def _combinations(swept: Mapping[str, Sequence[Any]]) -> list[Settings]:
    return [dict(zip(swept, values, strict=True)) for values in product(*swept.values())]


def _option_values(plan: Plan, options: Mapping[str, Any]) -> dict[str, list[Any]]:
    """The values to sweep over, for each of these options that something in the plan takes."""
    return {
        name: _values(given, get_type_hints(type(component.options))[field])
        for name, given in options.items()
        for component in plan.components.values()
        if (field := component.field_of(name))
    }


def _values(given: Any, kind: Any) -> list[Any]:
    """A list is one value of an option that takes a list, unless its entries are lists too."""
    values = [given] if given is None else listed(given)
    takes_list = any(get_origin(one) is tuple for one in (kind, *get_args(kind)))
    if isinstance(given, Each) or not takes_list:
        return values or [given]
    return values if values and all(isinstance(v, list | tuple) for v in values) else [given]
