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
@settings(
    *PROBLEM,
    *GAMES,
    data={"help": "The export that was answered, its --key-dir, or any data folder."},
    scramble={"help": "The answers are to a scrambled export."},
)
@click.option("--fresh", is_flag=True, help="Leave out the answers that this name gave before.")
@json_option
def command(predictions: str, as_json: bool, **chosen: Any) -> None:
    """Score the answers in PREDICTIONS, and store them as a run.

    Each line is {"id": ..., "explanation": ..., "tags": [...]}, with either or both of the last
    two, and any "cost" and "seconds". A game with no line is a miss. An export knows its own
    options, and files that are scored under one name add up.
    """
    show_run(watched(elframe.score, predictions, **chosen), as_json)
