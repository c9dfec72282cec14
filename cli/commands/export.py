"""`elframe export`"""

from typing import Any

import click

import elframe

from ..progress import watched
from ..render.text import print_json, printable
from .options import GAMES, PROBLEM, json_option, settings


@click.command("export")
@click.argument("folder", metavar="DIR")
@settings(*PROBLEM, *GAMES)
@click.option("--key-dir", metavar="DIR", help="Put the key here, away from whoever is tested.")
@json_option
def command(folder: str, as_json: bool, **chosen: Any) -> None:
    """Write the benchmark into DIR as a data folder. Nothing there is overwritten."""
    files = [str(path) for path in watched(elframe.export, folder, **chosen)]
    if as_json:
        print_json({"files": files})
    else:
        click.echo("\n".join(map(printable, files)))
