"""Every choice that a user makes about a run. It is plain data: `Plan` looks the names up."""

from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any, TypeAlias, TypeVar, get_type_hints

import attrs
from attrs import field, frozen

from elframe.benchmark.builder import BenchmarkSettings
from elframe.data.sources import MemorySource
from elframe.environment import Environment
from elframe.errors import ElframeError, flag, located, suggest
from elframe.files import user_path
from elframe.interfaces import ConjectureGenerator, Interpreter, Solver
from elframe.plugins.options import convert
from elframe.plugins.specs import CONJECTURES, DEVICE, LEARNED, PRESET

from .saved import SavedModel

T = TypeVar("T")
Choice: TypeAlias = str | T | Callable[..., T]
"""The name of an installed plugin, an object, or a class or a function that makes one."""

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
    options: Mapping[str, Any] = field(factory=dict)
    """Plugins' own options, as in `{"solver.effort": 2}`."""

    @classmethod
    def of(cls, **settings: Any) -> "Config":
        """Checks the names and types of a caller's settings. None stands for the default.

        With `load`, the defaults are the settings that the model was trained under.
        """
        types = get_type_hints(cls)
        chosen = {name: value for name, value in settings.items() if value is not None}
        for name, value in chosen.items():
            if name not in types:
                raise ElframeError(f"There is no setting {name!r}. {suggest(name, types)}")
            if name in ROLES:
                chosen[name] = value.strip() if isinstance(value, str) else value
            elif name not in ("data", "load", "options"):
                with located(flag(name)):
                    chosen[name] = convert(value, types[name])
        check_options(chosen.get("options", {}))
        if "load" in chosen:
            chosen = SavedModel(user_path(chosen["load"])).complete(chosen)
        return cls(**chosen)

    def __attrs_post_init__(self) -> None:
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
        if self.name == "":
            raise ElframeError("--name is empty.")
        if self.active is None and self.changed("questions"):
            raise ElframeError("--questions needs --active, which says how many.")
        if self.active is not None and self.data is not None:
            raise ElframeError("--active does not apply to --data: files cannot answer questions.")
        if self.active is not None and self.board is not None:
            raise ElframeError("--board does not apply with --active, where questions make it.")
        check_options(self.options)

    @property
    def benchmark_settings(self) -> BenchmarkSettings:
        seed = self.seed if self.benchmark_seed is None else self.benchmark_seed
        sizes = self.rules, self.observations, self.games
        return BenchmarkSettings(*sizes, seed, self.split, self.board)

    def changed(self, *names: str) -> dict[str, Any]:
        """Those of these settings that are not at their defaults."""
        fields = attrs.fields_dict(Config)
        return {n: getattr(self, n) for n in names if getattr(self, n) != fields[n].default}


def check_options(options: object) -> None:
    if not isinstance(options, Mapping):
        raise ElframeError(
            f'Options are a dictionary like {{"solver.effort": 2}}, not {options!r}.'
        )
    for name in options:
        if "." not in str(name):
            raise ElframeError(f"Write the option {name!r} as env.{name} or solver.{name}.")
