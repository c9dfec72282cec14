"""`elframe play`"""

from contextlib import suppress
from secrets import randbelow
from typing import Any

import click

from elframe import Config, ElframeError, Model, Problem
from elframe.errors import flag
from elframe.interactive.games import Interview, Riddle
from elframe.interactive.idle import refuse_idle

from ..progress import watch
from .dialogues import ask_player, let_player_guess
from .options import PROBLEM, TRAINING, settings

QUESTIONS = 20
_SEED = "Chooses the secret, which is otherwise new each time. With --reverse, seeds the solver."


@click.command("play")
@click.option("--reverse", is_flag=True, help="You think of a rule, and the solver asks.")
@click.option("--kind", metavar="NAME", help="The kind of secret rule, as `run` names kinds.")
@settings(
    *(name for name in (*PROBLEM, *TRAINING) if name != "data"),
    "generator",
    "conjectures",
    seed={"help": _SEED},
    active={"help": f"The most questions before each guess.  [default: {QUESTIONS}]"},
)
def command(reverse: bool, kind: str | None, **chosen: Any) -> None:
    """Guess a secret rule by experiment, or think of one and let the solver guess."""
    if chosen["env"] is None and chosen["load"] is None:
        raise click.UsageError("Missing option '--env'.")
    with suppress(ImportError):
        import readline  # noqa: F401  (Importing it gives prompts a history and editing keys.)
    if reverse:
        if kind is not None:
            raise ElframeError("--kind does not apply with --reverse, where the rule is yours.")
        questions = QUESTIONS if chosen["active"] is None else chosen["active"]
        model = Model(Config.of(**chosen | {"active": questions}), watch())
        # The seed also picks the elements to ask about.
        refuse_idle(model, model.plan.parts, chosen | {"seed": None, "active": None})
        ask_player(Interview(model.fit()), model.problem, questions)
        return
    for name, value in chosen.items():
        if value is not None and value is not False and name not in ("env", "seed", "options"):
            raise ElframeError(f"{flag(name)} only applies with --reverse, where a solver plays.")
    seed = randbelow(1_000_000) if chosen["seed"] is None else chosen["seed"]
    problem = Problem(Config.of(**chosen))
    problem.plan.check()
    click.echo(f"Game {seed}. Play it again with --seed {seed}.")
    let_player_guess(Riddle(problem.require_environment(), seed, kind), problem)
