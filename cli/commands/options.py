"""The options that commands share. `Config` has the default of one that is left out."""

from collections.abc import Callable
from typing import Any, TypeVar

import attrs
import click

from elframe.benchmark.builder import OBSERVATIONS
from elframe.benchmark.splits import RULES, TEST_GAMES
from elframe.experiment.config import CHOICES, Config, flag

F = TypeVar("F", bound=Callable[..., Any])

PROBLEM = ("env", "data", "rules", "observations", "seed", "benchmark_seed", "scramble", "options")
GAMES = ("games", "split")
TRAINING = ("solver", "load", "interpreter", "preset", "device")
ACTIVE = ("active", "questions")
SEARCH = ("conjectures", "strict")


def _pairs(context: click.Context, option: click.Parameter, texts: list[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise click.BadParameter(f"Write {text!r} as env.KEY=VALUE or solver.KEY=VALUE.")
        if pairs.setdefault(name.strip(), value) != value:
            raise click.BadParameter(f"{name!r} is given two values.")
    return pairs


_COUNT = {"type": int, "metavar": "N"}
_SETTINGS: dict[str, tuple[str, dict[str, Any]]] = {
    "env": ("The environment; see `elframe list`.", {"metavar": "NAME"}),
    "data": ("A data folder. With --env too, it gets every metric.", {"metavar": "DIR"}),
    "solver": ("The solver.", {"metavar": "NAME"}),
    "load": ("A model from `run --save`, in place of training.", {"metavar": "DIR"}),
    "rules": (f"Explained phenomena in training.  [default: {RULES}]", _COUNT),
    "observations": (f"Observations of each.  [default: {OBSERVATIONS}]", _COUNT),
    "games": (f"Games to solve; fewer need no new training.  [default: {TEST_GAMES}]", _COUNT),
    "seed": ("Seeds the solver and the benchmark.", _COUNT),
    "benchmark_seed": ("Seeds the benchmark in place of --seed.", _COUNT),
    "split": ("Which games.", {"type": click.Choice(CHOICES["split"])}),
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
        {"multiple": True, "metavar": "KEY=VALUE", "callback": _pairs},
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
