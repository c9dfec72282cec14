"""What a plugin offers, and the hooks through which it does.

A spec names its code as `"package.module:attribute"`, which is imported on first use, so that
listing plugins stays quick.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pkgutil import resolve_name
from typing import Any

import pluggy
from attrs import field, frozen

from elframe.cache.entries import Cache
from elframe.interfaces import ConjectureGenerator, Interpreter
from elframe.progress import Progress

hookimpl = pluggy.HookimplMarker("elframe")
_hookspec = pluggy.HookspecMarker("elframe")

CONJECTURES, PRESET, DEVICE = 300, "fast", "auto"
LEARNED = "learned"
ANY = "*"


@frozen
class NoOptions:
    """The options of a plugin that has none."""


def option(
    default: Any, help: str, *, labelled: bool = True, recorded: bool = True, **settings: Any
) -> Any:
    """A field of an attrs class of options, with the help that `elframe list` shows.

    Unless `labelled`, it is left out of a solver's name in tables. Unless `recorded`, it is in no
    record at all, which suits a secret, or a limit that changes no answer.
    """
    metadata = {"help": help, "labelled": labelled and recorded, "recorded": recorded}
    return field(default=default, metadata=metadata, **settings)


@frozen
class Spec:
    """A named thing that a plugin offers."""

    name: str
    summary: str
    target: str | Callable[..., Any]

    def load(self) -> Any:
        return resolve_name(self.target) if isinstance(self.target, str) else self.target

    @property
    def module(self) -> str:
        """Where the target is defined."""
        target = self.target
        return target.partition(":")[0] if isinstance(target, str) else target.__module__


@frozen(kw_only=True)
class EnvironmentSpec(Spec):
    """`target` takes an instance of `options` and returns an `Environment`."""

    version: int = 1
    """Raise it whenever the benchmark changes, so that old scores can be told apart."""
    options: type = NoOptions
    explain_with: Mapping[str, str] = field(factory=dict, hash=False)
    """The `generator` and the `interpreter` that `explain` uses, unless the user names others."""


@frozen(kw_only=True)
class SolverSpec(Spec):
    """`target` takes a `Setup` and returns a `Solver`."""

    options: type = NoOptions
    takes_interpreter: bool = False
    """Whether it criticises conjectures: `--interpreter`, `--strict`, `--conjectures` apply."""
    needs_interpreter: bool = False
    """Whether it is handed even the learned interpreter, and so learns none of its own."""
    takes_budget: bool = True
    """Whether `--conjectures` limits it, if it takes an interpreter."""
    needs_rules: bool = False
    """Whether it is given the language's rule list, which every result then shows."""
    explains: bool = True
    """If it never gives an explanation, `explain` can say so before any training."""
    generator: str | None = None
    """The generator that it gets by default. With one, it always gets an interpreter too."""
    given: tuple[str, ...] = ()
    """What it knows beyond the training data, which every result then shows."""


@frozen(kw_only=True)
class PartSpec(Spec):
    """A generator or an interpreter. The core fits, saves and loads it, if it has a `fit`.

    With no `environment`, `target` takes a `Setup`, and the part sees what a solver sees. With
    one, it takes the `Environment`, a seed, and an instance of `options` if there are any.
    """

    environment: str | None = None
    """The name of the one environment that it is for, or `"*"` if it can be given any."""
    options: type = NoOptions
    given: tuple[str, ...] = ()
    """What it knows beyond the training data, which every result then shows."""
    needs_rules: bool = False
    """Whether it is given the language's rule list, which every result then shows."""


@frozen(kw_only=True)
class InterpreterSpec(PartSpec):
    """`target` returns an `Interpreter`."""


@frozen(kw_only=True)
class GeneratorSpec(PartSpec):
    """`target` returns a `ConjectureGenerator`."""

    takes_budget: bool = True
    """Whether `--conjectures` limits it."""


@frozen
class CommandSpec(Spec):
    """`target` is a click command or group."""


@frozen(kw_only=True, eq=False)
class Setup:
    """All that a solver or a part gets besides the training set and the games."""

    options: Any = NoOptions()
    """An instance of the spec's `options`."""
    seed: int = 0
    conjectures: int = CONJECTURES
    strict: bool = False
    preset: str = PRESET
    device: str = DEVICE
    loads: bool = False
    """Whether a saved model will take the place of `fit`."""
    interpreter: Interpreter | None = None
    """The run's interpreter, unless the solver is to learn its own. It is fitted first."""
    generator: ConjectureGenerator | None = None
    """The run's generator, if the solver's spec names one."""
    rules: Sequence[str] | None = None
    """The language's rule list, if the spec needs it."""
    workshop: Cache = field(factory=Cache.scratch)
    """The cache, where trained parts are kept for any run that needs them again."""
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
    def elframe_generators(self) -> Iterable[GeneratorSpec]:
        raise NotImplementedError

    @_hookspec
    def elframe_interpreters(self) -> Iterable[InterpreterSpec]:
        raise NotImplementedError

    @_hookspec
    def elframe_commands(self) -> Iterable[CommandSpec]:
        raise NotImplementedError
