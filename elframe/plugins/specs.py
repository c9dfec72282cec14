"""What a plugin offers, and the hooks through which it does.

A spec names its code as `"package.module:attribute"`, which is imported on first use, so that
listing plugins stays quick.
"""

from collections.abc import Iterable, Sequence
from pkgutil import resolve_name
from typing import Any

import pluggy
from attrs import field, frozen

from elframe.cache.entries import Cache
from elframe.interfaces import Interpreter
from elframe.progress import Progress

hookimpl = pluggy.HookimplMarker("elframe")
_hookspec = pluggy.HookspecMarker("elframe")

CONJECTURES, PRESET, DEVICE = 300, "fast", "auto"
BUILT_IN_INTERPRETERS = {
    "learned": "What the solver learns from the training data",
    "exact": "The environment's own meaning",
}


@frozen
class NoOptions:
    """The options of a plugin that has none."""


def option(default: Any, help: str, **settings: Any) -> Any:
    """A field of an attrs class of options, with the help that `elframe list` shows."""
    return field(default=default, metadata={"help": help}, **settings)


@frozen
class Spec:
    """A named thing that a plugin offers."""

    name: str
    summary: str
    target: str

    def load(self) -> Any:
        return resolve_name(self.target)


@frozen(kw_only=True)
class EnvironmentSpec(Spec):
    """`target` takes an instance of `options` and returns an `Environment`."""

    version: int = 1
    """Raise it whenever the benchmark changes, so that old scores can be told apart."""
    options: type = NoOptions


@frozen(kw_only=True)
class SolverSpec(Spec):
    """`target` takes a `Setup` and returns a `Solver`."""

    options: type = NoOptions
    takes_interpreter: bool = False
    """Whether it criticises conjectures: `--interpreter`, `--strict`, `--conjectures` apply."""
    needs_rules: bool = False
    """Whether it is given the language's rule list, which every result then shows."""
    explains: bool = True
    """If it never gives an explanation, `explain` can say so before any training."""


@frozen(kw_only=True)
class InterpreterSpec(Spec):
    """`target` takes the `Environment` and a seed, and returns an `Interpreter`."""

    environment: str
    """The name of the environment whose explanations it reads."""
    given: tuple[str, ...] = ()
    """What it knows beyond the training data, which every result then shows."""


@frozen
class CommandSpec(Spec):
    """`target` is a click command or group."""


@frozen(kw_only=True, eq=False)
class Setup:
    """All that a solver gets besides the training set and the games."""

    options: Any
    """An instance of the spec's `options`."""
    seed: int = 0
    conjectures: int = CONJECTURES
    strict: bool = False
    preset: str = PRESET
    device: str = DEVICE
    interpreter: Interpreter | None = None
    """A ready-made interpreter, if the run names one."""
    rules: Sequence[str] | None = None
    """The language's rule list, if the spec needs it."""
    workshop: Cache
    """Where trained parts are kept for any solver that needs them again."""
    progress: Progress = field(factory=Progress)


class Hooks:
    """Functions that a plugin's entry-point module may define, each marked with `hookimpl`."""

    @_hookspec
    def elframe_environments(self) -> Iterable[EnvironmentSpec]:
        raise NotImplementedError

    @_hookspec
    def elframe_solvers(self) -> Iterable[SolverSpec]:
        raise NotImplementedError

    @_hookspec
    def elframe_interpreters(self) -> Iterable[InterpreterSpec]:
        raise NotImplementedError

    @_hookspec
    def elframe_commands(self) -> Iterable[CommandSpec]:
        raise NotImplementedError
