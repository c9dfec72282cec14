"""`elframe new`"""

from pathlib import Path
from shlex import quote

import click

import elframe

from ..render.text import print_json, printable
from .options import json_option


@click.command("new")
@click.argument("folder", metavar="NAME", type=Path)
@json_option
def command(folder: Path, as_json: bool) -> None:
    """Write an installable environment plugin, with its test, into NAME/."""
    files = [str(path) for path in elframe.new_plugin(folder)]
    if as_json:
        print_json({"files": files})
        return
    # Without a slash, pip would look for a package of that name in its index.
    path, name = folder if folder.is_absolute() else f"./{folder}", folder.resolve().name
    steps = (
        f"pip install -e {quote(str(path))}",
        f"elframe check {name}",
        f"elframe run --env {name}",
    )
    click.echo("\n".join(map(printable, [*files, "", "Next:", *(f"  {step}" for step in steps)])))
