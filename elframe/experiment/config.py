"""Every choice that a user makes about a run."""

from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, get_type_hints

import attrs
from attrs import field, frozen

from elframe.benchmark.builder import BenchmarkSettings
from elframe.errors import ElframeError, located, suggest
from elframe.files import user_path
from elframe.plugins.options import build_options, convert, spell
from elframe.plugins.registry import registry
from elframe.plugins.specs import (
    BUILT_IN_INTERPRETERS,
    CONJECTURES,
    DEVICE,
    PRESET,
    EnvironmentSpec,
    InterpreterSpec,
    NoOptions,
    SolverSpec,
)

from .saved import SavedModel

CHOICES = {
    "split": ("test", "validation"),
    "preset": ("fast", "paper"),
    "questions": ("chosen", "random"),
}
SOLVER_SETTINGS = (
    "load",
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


@frozen(kw_only=True)
class Config:
    """The options of `elframe run`. A size of None is the usual one, as far as it fits."""

    env: str | None = None
    data: str | None = field(default=None, converter=_folder)
    solver: str = "crn"
    load: str | None = field(default=None, converter=_folder)
    """The folder of a saved model, which takes the place of training."""
    rules: int | None = None
    observations: int | None = None
    games: int | None = None
    seed: int = 0
    benchmark_seed: int | None = None
    split: str = "test"
    interpreter: str = "learned"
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
            if name not in ("data", "load", "options"):
                with located(flag(name)):
                    chosen[name] = convert(value, types[name])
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
        if self.active is None and self.changed("questions"):
            raise ElframeError("--questions needs --active, which says how many.")
        if self.active is not None and self.data is not None:
            raise ElframeError("--active does not apply to --data: files cannot answer questions.")
        for name in self.options:
            if not name.startswith(("env.", "solver.")):
                raise ElframeError(f"Write the option {name!r} as env.{name} or solver.{name}.")
        self.env_options  # noqa: B018  (Reading them checks them.)

    @cached_property
    def saved(self) -> SavedModel | None:
        return None if self.load is None else SavedModel(Path(self.load))

    def as_trained(self, name: str) -> Any:
        """A setting as it was for training, which for a loaded model was in another run."""
        if self.saved:
            return self.saved.config[name]
        return self.protocol.seed if name == "benchmark_seed" else getattr(self, name)

    @property
    def protocol(self) -> BenchmarkSettings:
        seed = self.seed if self.benchmark_seed is None else self.benchmark_seed
        return BenchmarkSettings(self.rules, self.observations, self.games, seed, self.split)

    @property
    def env_spec(self) -> EnvironmentSpec | None:
        return None if self.env is None else registry().find(EnvironmentSpec, self.env)

    @property
    def env_options(self) -> Any:
        spec = self.env_spec
        return build_options(spec.options if spec else NoOptions, "env", self.options)

    @property
    def solver_spec(self) -> SolverSpec:
        return registry().find(SolverSpec, self.solver)

    @property
    def solver_options(self) -> Any:
        return build_options(self.solver_spec.options, "solver", self.options)

    @property
    def interpreter_spec(self) -> InterpreterSpec | None:
        """None for the learned and the exact interpreter, which need no plugin of their own."""
        if self.interpreter != "learned" and self.env is None:
            raise ElframeError(f"--interpreter {self.interpreter} needs --env.")
        if self.interpreter in BUILT_IN_INTERPRETERS:
            return None
        return registry().find(InterpreterSpec, self.interpreter, self.env)

    @property
    def given(self) -> list[str]:
        """What the solver has beyond the training data."""
        given = ["rule list"] if self.solver_spec.needs_rules else []
        if self.interpreter != "learned":
            spec = self.interpreter_spec
            given += [f"{self.interpreter} interpreter", *(spec.given if spec else ())]
        if (earlier := self.as_trained("interpreter")) not in ("learned", self.interpreter):
            given.append(f"{earlier} interpreter in training")
        return given

    @property
    def problem(self) -> str:
        """The environment and the data folder, as a table names them."""
        names = [] if self.env is None else [self.label("env")]
        if self.data is not None:
            names.append(f"{Path(self.data).resolve().name}/")
        return " ".join(names)

    def changed(self, *names: str) -> dict[str, Any]:
        """Those of these settings that are not at their defaults."""
        fields = attrs.fields_dict(Config)
        return {n: getattr(self, n) for n in names if getattr(self, n) != fields[n].default}

    def idle_settings(self) -> tuple[str, ...]:
        """The settings that mean nothing to this solver."""
        if not self.solver_spec.takes_interpreter:
            return ("interpreter", "conjectures", "strict")
        return ("conjectures",) if self.solver_spec.needs_rules else ()

    def check_solver(self) -> None:
        """Refuses, before any long work, what the solver cannot do or would ignore."""
        if self.saved:
            self._check_loadable(self.saved)
        for name in self.changed(*self.idle_settings()):
            raise ElframeError(f"{flag(name)} does not apply to the solver {self.solver!r}.")
        if self.solver_spec.needs_rules and self.env is None:
            raise ElframeError(f"The solver {self.solver!r} needs a rule list, and so --env.")
        self.solver_options, self.interpreter_spec  # noqa: B018  (Reading them checks them.)

    def _check_loadable(self, saved: SavedModel) -> None:
        """Refuses settings that would need another training."""

        def require(name: str, asked: object, trained: object) -> None:
            if spell(asked) != spell(trained):
                raise ElframeError(
                    f"The model in {self.load} was trained with {name}{spell(trained)}, and not "
                    f"{spell(asked)}. That is settled by its training."
                )

        for name in ("solver", "preset", "scramble"):
            require(f"{flag(name)} ", getattr(self, name), saved.config[name])
        for name in self.changed("rules", "observations"):
            require(f"{flag(name)} ", getattr(self, name), saved.size[name])
        for key, trained in saved.config["options"]["solver"].items():
            require(f"-o solver.{key}=", getattr(self.solver_options, key), trained)

    def label(self, scope: str) -> str:
        """The `env` or `solver` as `compare` names it, as in `crn:interpreter=exact`."""
        chosen = self.solver_options if scope == "solver" else self.env_options
        usual = attrs.asdict(type(chosen)())
        parts = self.changed(*SOLVER_SETTINGS) if scope == "solver" else {}
        parts |= {key: value for key, value in attrs.asdict(chosen).items() if value != usual[key]}
        listed = ",".join(f"{key}={spell(value)}" for key, value in parts.items())
        return f"{getattr(self, scope)}:{listed}".removesuffix(":")


def flag(setting: str) -> str:
    """A setting's name on the command line."""
    return "--" + setting.replace("_", "-")
