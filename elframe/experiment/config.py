"""Every choice that a user makes about a run. It is plain data: `Plan` looks the names up."""

import re
from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any, TypeAlias, TypeVar

import attrs
from attrs import field, frozen

from elframe.arguments import check_type
from elframe.benchmark.builder import BenchmarkSettings
from elframe.data.sources import MemorySource
from elframe.environment import Environment
from elframe.errors import ElframeError, flag, located, redacted, suggest
from elframe.files import user_path
from elframe.interfaces import ConjectureGenerator, Interpreter, Solver
from elframe.plugins.options import convert
from elframe.plugins.registry import registry
from elframe.plugins.specs import (
    CONJECTURES,
    DEVICE,
    LEARNED,
    PRESET,
    EnvironmentSpec,
    SolverSpec,
    Spec,
)

from .saved import SavedModel

T = TypeVar("T")
Choice: TypeAlias = str | T | Callable[..., T]
"""The name of an installed plugin, an object, or a class or a function that makes one."""
Settings = dict[str, Any]
"""Some of the fields of `Config`, by name."""

CHOICES = {
    "split": ("test", "validation"),
    "preset": ("fast", "paper"),
    "questions": ("chosen", "random"),
}
ROLES = ("env", "solver", "generator", "interpreter")
PROBLEM_SETTINGS = ("board", "noise")
"""The settings that make another problem of an environment or a data folder."""
SOLVER_SETTINGS = (
    "load",
    "generator",
    "interpreter",
    "conjectures",
    "strict",
    "scramble",
    "preset",
    "device",
    "active",
    "questions",
)
"""The settings that vary a solver and leave the benchmark as it is."""
_AFTER_COLON = {"env": PROBLEM_SETTINGS, "solver": (*SOLVER_SETTINGS, "name")}


def _folder(path: str | PathLike[str] | None) -> str | None:
    return None if path is None else str(user_path(path))


def _data(data: Any) -> str | MemorySource | None:
    if isinstance(data, Mapping):
        return MemorySource(data)
    if data is None or isinstance(data, MemorySource):
        return data
    if not isinstance(data, str | PathLike):
        raise ElframeError(
            'Data is a folder, or {"train": records, "test": records, "key": records} with a list '
            f"or a DataFrame for each, and not {type(data).__name__}."
        )
    return _folder(data)


@frozen(kw_only=True)
class Config:
    """The options of `elframe run`. A size of None is the usual one, as far as it fits."""

    env: Choice[Environment] | None = None
    data: str | MemorySource | None = field(default=None, converter=_data)
    solver: Choice[Solver] = "crn"
    generator: Choice[ConjectureGenerator] | None = None
    """None is the solver's own choice."""
    interpreter: Choice[Interpreter] = LEARNED
    load: str | None = field(default=None, converter=_folder)
    """The folder of a saved model, which takes the place of training."""
    name: str | None = None
    """What tables call the solver."""
    rules: int | None = None
    observations: int | None = None
    games: int | None = None
    board: int | None = None
    noise: float = 0.0
    """The chance that a tag is flipped, in training and on boards."""
    seed: int = 0
    benchmark_seed: int | None = None
    split: str = "test"
    allow_seen: bool = False
    """Whether games of a class that training has are scored, and not refused."""
    conjectures: int = CONJECTURES
    strict: bool = False
    scramble: bool = False
    preset: str = PRESET
    device: str = DEVICE
    active: int | None = None
    """The most questions in a game, which then starts from two examples in place of its board."""
    questions: str = "chosen"
    fresh: bool = False
    """Whether a paid service is asked again, even if its replies are stored."""
    options: Mapping[str, Any] = field(factory=dict, repr=lambda given: redacted(repr(given)))
    """Plugins' own options, as in `{"solver.effort": 2}`."""

    @classmethod
    def of(cls, **settings: Any) -> "Config":
        """Checks the names and types of a caller's settings. None stands for the default.

        A name may have options, as in `crn:interpreter=exact`.
        With `load`, the defaults are the settings that the model was trained under.
        """
        chosen = {name: _typed(name, value) for name, value in settings.items()}
        chosen = {name: value for name, value in chosen.items() if value is not None}
        for role, kind in (("env", EnvironmentSpec), ("solver", SolverSpec)):
            # A name that `score` was given may have a colon of its own.
            if _has_options(chosen.get(role), kind):
                chosen = _unfolded(chosen, role)
        if "load" in chosen:
            chosen = SavedModel(user_path(chosen["load"])).complete(chosen)
        return cls(**chosen)

    def __attrs_post_init__(self) -> None:
        for one in attrs.fields(Config):
            if (value := getattr(self, one.name)) is not None:
                object.__setattr__(self, one.name, _typed(one.name, value))
        if self.env is None and self.data is None and self.load is None:
            raise ElframeError("Name an environment with --env, or a data folder with --data.")
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise ElframeError(f"There is no {name} {value!r}. {suggest(value, choices)}")
        for name in ("rules", "observations", "games", "conjectures", "active"):
            if (size := getattr(self, name)) is not None and size < 1:
                raise ElframeError(f"{flag(name)} must be at least 1, not {size}.")
        if not 0 <= self.noise <= 0.5:
            raise ElframeError(f"--noise must be from 0 to 0.5, not {self.noise}.")
        if self.allow_seen and self.data is None and self.load is None:
            raise ElframeError("--allow-seen needs --data or --load: no other games are ever seen.")
        if self.name == "":
            raise ElframeError("--name is empty.")
        if self.active is None and self.changed("questions"):
            raise ElframeError("--questions needs --active, which says how many.")
        if self.active is not None and self.data is not None:
            raise ElframeError("--active does not apply to --data: files cannot answer questions.")
        if self.active is not None and self.board is not None:
            raise ElframeError("--board does not apply with --active, where questions make it.")

    @property
    def benchmark_settings(self) -> BenchmarkSettings:
        seed = self.seed if self.benchmark_seed is None else self.benchmark_seed
        sizes = self.rules, self.observations, self.games
        return BenchmarkSettings(*sizes, seed, self.split, self.board)

    def changed(self, *names: str) -> dict[str, Any]:
        """Those of these settings that are not at their defaults."""
        fields = attrs.fields_dict(Config)
        return {n: getattr(self, n) for n in names if getattr(self, n) != fields[n].default}


def check_options(options: object) -> dict[str, Any]:
    if not isinstance(options, Mapping):
        raise ElframeError(
            f'Options are a dictionary like {{"solver.effort": 2}}, not {options!r}.'
        )
    for name in options:
        if not isinstance(name, str) or "." not in name:
            raise ElframeError(f"Write the option {name!r} as env.{name} or solver.{name}.")
    return dict(options)


def stem(text: str) -> str:
    """A name without the options that may follow it."""
    return text.partition(":")[0].strip()


def read_name(value: object, role: str) -> Settings:
    """The settings of an `env` or a `solver`, named as in `crn:interpreter=exact,effort=2`."""
    if not isinstance(value, str):
        return {role: value, "options": {}}
    name, _, after = value.partition(":")
    settings: Settings = {role: name.strip(), "options": {}}
    # A comma may also stand within a value, as in `widths=8,16`.
    for part in re.split(r",(?=\s*[\w.-]+\s*=)", after) if after else ():
        key, equals, text = (piece.strip() for piece in part.partition("="))
        if not equals:
            raise ElframeError(f"Write {value!r} as {name}:KEY=VALUE,KEY=VALUE.")
        place = settings
        if key not in _AFTER_COLON[role]:
            place, key = settings["options"], key if "." in key else f"{role}.{key}"
        if key in place:
            raise ElframeError(f"{value!r} gives {key} twice. Name it once for each value.")
        place[key] = text
    return settings


def _has_options(value: object, kind: type[Spec]) -> bool:
    installed = (spec.name for spec in registry().specs(kind))
    return isinstance(value, str) and ":" in value and stem(value) in installed


def _unfolded(settings: Settings, role: str) -> Settings:
    """With what follows the colon in a name as settings of its own."""
    named, options = read_name(settings[role], role), settings.get("options", {})
    # A flag that is left out arrives as False.
    given = {name for name, value in settings.items() if value is not False} - {role, "options"}
    if twice := sorted(given & named.keys() | options.keys() & named["options"].keys()):
        raise ElframeError(f"{twice[0]} is given twice: in {settings[role]!r}, and by itself.")
    named["options"] |= options
    return settings | {name: _typed(name, value) for name, value in named.items()}


def _typed(name: str, value: Any) -> Any:
    """A setting's value in its own type. `Plan` checks the roles, and the fields their paths."""
    if name not in (fields := attrs.fields_dict(Config)):
        raise ElframeError(f"There is no setting {name!r}. {suggest(name, fields)}")
    if value is None or name in ("data", "load"):
        return value
    if name == "options":
        return check_options(value)
    if name == "name":
        check_type(name, value, str)  # As an option's value, "none" would be None.
    if name == "name" or name in ROLES:
        return value.strip() if isinstance(value, str) else value
    with located(flag(name)):
        return convert(value, fields[name].type)
