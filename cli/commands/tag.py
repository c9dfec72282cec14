"""`elframe tag`"""

from typing import Any, cast

import click

import elframe
from elframe.plugins.options import spell

from ..progress import watched
from ..render.text import EMPTY, print_json, printable
from .options import PROBLEM, TRAINING, json_option, save_option, settings

_INTERPRETER = "exact, learned, or a plugin's.  [default: exact, with --env and no model]"


@click.command("tag")
@click.argument("explanation")
@click.argument("elements", nargs=-1, required=True)
@settings(*PROBLEM, *TRAINING, interpreter={"help": _INTERPRETER})
@save_option
@json_option
def command(explanation: str, elements: tuple[str, ...], as_json: bool, **chosen: Any) -> None:
    """Say whether EXPLANATION holds of each of the ELEMENTS."""
    tags = cast(list[bool], watched(elframe.tag, explanation, elements, **chosen))
    if as_json:
        print_json(tags)
        return
    elements = tuple(element or EMPTY for element in elements)
    width = max(map(len, elements))
    for element, tag in zip(elements, tags, strict=True):
        click.echo(f"{printable(element):{width}}  {spell(tag)}")
