"""`elframe check`"""

import attrs
import click

import elframe

from ..progress import watched
from ..render.text import print_json, printable
from .options import json_option, settings

_MARKS = {True: ("ok", "green"), False: ("FAILED", "red"), None: ("-", None)}


@click.command("check")
@click.argument("env", metavar="ENVIRONMENT")
@settings(options={"help": "One of the environment's options: env.KEY=VALUE."})
@json_option
def command(env: str, options: dict[str, str], as_json: bool) -> None:
    """Check that an environment keeps the promises on which benchmarks and solvers rely."""
    checkup = watched(elframe.check, env, options=options)
    if as_json:
        print_json({"passed": checkup.passed, **attrs.asdict(checkup)})
    else:
        for finding in checkup.findings:
            word, colour = _MARKS[finding.passed]
            detail = printable(finding.detail, keep="\n")
            click.echo(f"{click.style(f'{word:7}', colour)}{finding.check:13}{detail}")
    if not checkup.passed:
        raise click.exceptions.Exit(1)
