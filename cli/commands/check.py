"""`elframe check`"""

from typing import Any

import attrs
import click

import elframe

from ..progress import watched
from ..render.text import print_json, printable
from .options import json_option, settings

_MARKS = {True: ("ok", "green"), False: ("FAILED", "red"), None: ("-", None)}


@click.command("check")
@click.argument("name", required=False)
@settings(
    solver={"help": "Check this solver."},
    generator={"help": "Check this generator."},
    interpreter={"help": "Check this interpreter."},
    options={},
)
@json_option
def command(name: str | None, as_json: bool, **chosen: Any) -> None:
    """Check that a plugin keeps the promises on which runs rely.

    NAME is an environment, a solver, a generator or an interpreter. Beside one of the three
    options, it is the environment to check that on.
    """
    checkup = watched(elframe.check, name, **chosen)
    if as_json:
        print_json({"passed": checkup.passed, **attrs.asdict(checkup)})
    else:
        for finding in checkup.findings:
            word, colour = _MARKS[finding.passed]
            detail = printable(finding.detail, keep="\n")
            click.echo(f"{click.style(f'{word:7}', colour)}{finding.check:13}{detail}")
    if not checkup.passed:
        raise click.exceptions.Exit(1)
