"""`elframe score`"""

from typing import Any

import click

import elframe

from ..progress import watched
from ..render.results import show_run
from .options import GAMES, PROBLEM, json_option, settings


@click.command("score")
@click.argument("predictions")
@click.option("--name", required=True, help="What tables call these answers.")
@settings(*PROBLEM, *GAMES, scramble={"help": "The answers are to a scrambled export."})
@json_option
def command(predictions: str, as_json: bool, **chosen: Any) -> None:
    """Score the answers in PREDICTIONS, and store them as a run.

    Each line is {"id": ..., "explanation": ..., "tags": [...]}, with either or both of the last
    two. Give the options that the games were exported with.
    """
    show_run(watched(elframe.score, predictions, **chosen), as_json)
