"""The options that commands share. `Config` has the default of one that is left out."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import attrs
import click

from elframe.benchmark.builder import BOARD
from elframe.benchmark.sources import OBSERVATIONS
from elframe.benchmark.splits import RULES, TEST_GAMES
from elframe.errors import flag, redacted
from elframe.experiment.config import CHOICES, Config

F = TypeVar("F", bound=Callable[..., Any])

PROBLEM = (
    "env",
    "data",
    "rules",
    "observations",
    "seed",
    "benchmark_seed",
    "noise",
    "scramble",
    "options",
)
GAMES = ("games", "board", "split", "allow_seen")
TRAINING = ("solver", "load", "interpreter", "preset", "device")
ACTIVE = ("active", "questions")
SEARCH = ("generator", "conjectures", "strict")


def pairs(texts: Iterable[str]) -> dict[str, list[str]]:
    """The values that each of a plugin's options is given."""
    found: dict[str, list[str]] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise click.BadParameter(
                f"Write {redacted(text)!r} as env.KEY=VALUE or solver.KEY=VALUE."
            )
        found.setdefault(name.strip(), []).append(value)
    return found


def _once(context: click.Context, option: click.Parameter, texts: list[str]) -> dict[str, str]:
    for name, values in pairs(texts).items():
        if len(values) > 1:
            raise click.BadParameter(f"{name!r} is given twice. Only `compare` takes several.")
    return {name: value for name, [value] in pairs(texts).items()}


_COUNT = {"type": int, "metavar": "N"}
_SETTINGS: dict[str, tuple[str, dict[str, Any]]] = {
    "env": ("The environment; see `elframe list`.", {"metavar": "NAME"}),
    "data": ("A data folder. With --env too, it gets every metric.", {"metavar": "DIR"}),
    "solver": ("The solver.", {"metavar": "NAME"}),
    "generator": ("learned, or one from a plugin.  [default: the solver's]", {"metavar": "NAME"}),
    "name": ("What tables call the solver.", {"metavar": "TEXT"}),
    "load": ("A model from `run --save`, in place of training.", {"metavar": "DIR"}),
    "rules": (f"Explained phenomena in training.  [default: {RULES}]", _COUNT),
    "observations": (f"Observations of each.  [default: {OBSERVATIONS}]", _COUNT),
    "games": (f"Games to solve; fewer need no new training.  [default: {TEST_GAMES}]", _COUNT),
    "board": (f"Observations on a board.  [default: {BOARD}]", _COUNT),
    "noise": (
        "The share of flipped tags in training and on boards.",
        {"type": float, "metavar": "P"},
    ),
    "seed": ("Seeds the solver and the benchmark.", _COUNT),
    "benchmark_seed": ("Seeds the benchmark in place of --seed.", _COUNT),
    "split": ("Which games.", {"type": click.Choice(CHOICES["split"])}),
    "allow_seen": ("Score games of a class that training has, too.", {"is_flag": True}),
    "interpreter": ("learned, exact, or one that a plugin offers.", {"metavar": "NAME"}),
    "conjectures": ("The most explanations tried on a board.", _COUNT),
    "strict": ('Answer "unknown" unless a conjecture fits the whole board.', {"is_flag": True}),
    "active": (
        "Start each game from two examples, and ask up to K questions.",
        {"type": int, "metavar": "K"},
    ),
    "questions": (
        "With --active, who picks them: the solver, or chance.",
        {"type": click.Choice(CHOICES["questions"])},
    ),
    "scramble": ("Rename and reorder every token that the solver sees.", {"is_flag": True}),
    "preset": ("Ours, or the paper's networks.", {"type": click.Choice(CHOICES["preset"])}),
    "device": ("Where networks run, such as cpu or cuda.", {"metavar": "NAME"}),
    "options": (
        "A plugin's own option: env.KEY=VALUE or solver.KEY=VALUE.",
        {"multiple": True, "metavar": "KEY=VALUE", "callback": _once},
    ),
}


def settings(*names: str, **changes: dict[str, Any]) -> Callable[[F], F]:
    """Gives a command these fields of `Config` as options, with `changes` to some of them."""

    def decorate(command: F) -> F:
        for name in reversed([name for name in _SETTINGS if name in names or name in changes]):
            text, details = _SETTINGS[name]
            if type(default := attrs.fields_dict(Config)[name].default) in (int, str):
                text += f"  [default: {default}]"
            flags = ["-o", "--option"] if name == "options" else [flag(name)]
            details = {"help": text, **details, **changes.get(name, {})}
            command = click.option(*flags, name, **details)(command)
        return command

    return decorate


save_option = click.option(
    "--save", metavar="DIR", help="Keep the model in this folder, for --load."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
