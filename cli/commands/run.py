"""`elframe run`"""

from typing import Any

import click

import elframe

from ..progress import watched
from ..render.results import show_run
from .options import ACTIVE, GAMES, PROBLEM, SEARCH, TRAINING, json_option, save_option, settings


@click.command("run")
@settings(*PROBLEM, *GAMES, *TRAINING, *SEARCH, *ACTIVE, "name")
@click.option("--predictions", metavar="FILE", help="Write each game's answer as a JSON line.")
@click.option("--fresh", is_flag=True, help="Use no stored reply or answer of an earlier run.")
@save_option
@json_option
def command(as_json: bool, **chosen: Any) -> None:
    """Build a benchmark, train a solver on it, solve its games and score the answers."""
    show_run(watched(elframe.run, **chosen), as_json)
