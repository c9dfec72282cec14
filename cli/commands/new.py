"""`elframe new`"""

from pathlib import Path
from shlex import quote

import click

import elframe

from ..render.text import print_json, printable
from .options import json_option


@click.command("new")
@click.argument("folder", metavar="NAME", type=Path)
@click.option("--solver", is_flag=True, help="Write a solver, and not an environment.")
@click.option("--generator", is_flag=True, help="Write a conjecture generator.")
@json_option
def command(folder: Path, solver: bool, generator: bool, as_json: bool) -> None:
    """Write an installable plugin, with its tests, into NAME/."""
    if solver and generator:
        raise click.UsageError("Choose one of --solver and --generator.")
    kind = "solver" if solver else "generator" if generator else "environment"
    files = [str(path) for path in elframe.new_plugin(folder, kind)]
    if as_json:
        print_json({"files": files})
        return
    # Without a slash, pip would look for a package of that name in its index.
    path, name = folder if folder.is_absolute() else f"./{folder}", folder.resolve().name
    check, run = name, f"--env {name}"
    if kind != "environment":
        check, run = f"--{kind} {name}", f"--env odeen --{kind} {name}"
    steps = f"pip install -e {quote(str(path))}", f"elframe check {check}", f"elframe run {run}"
    click.echo("\n".join(map(printable, [*files, "", "Next:", *(f"  {step}" for step in steps)])))
