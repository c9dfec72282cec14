"""`elframe explain`"""

from collections.abc import Iterator
from typing import Any

import click

import elframe
from elframe import Config, Explained
from elframe.experiment.plan import Plan
from elframe.plugins.options import spell
from elframe.search.explaining import LEADING

from ..progress import watched
from ..render.text import print_json, printable
from .options import PROBLEM, TRAINING, json_option, save_option, settings


@click.command("explain")
@click.argument("board", metavar="BOARD.csv")
@settings(*PROBLEM, *TRAINING, "generator", "conjectures")
@save_option
@json_option
def command(board: str, as_json: bool, save: str | None, **chosen: Any) -> None:
    """Find the rule behind a board: a CSV file with the columns `element` and `tag`."""
    explained = watched(elframe.explain, board, save=save, **chosen)
    if as_json:
        print_json(explained.summary)
        return
    click.echo("\n".join(map(printable, describe(explained))))
    if explained.explanation is None and (remedies := _remedies(Config.of(**chosen))):
        click.echo(f"If the board is right, try {', or '.join(remedies)}.", err=True)


def _remedies(config: Config) -> list[str]:
    """The wider searches that these settings allow."""
    plan = Plan.of(config)
    listed = any(part.spec.needs_rules for part in plan.parts.values())
    allowed = {
        "more --conjectures": not plan.is_idle("conjectures"),
        "--solver exhaustive": config.env and not (config.load or listed),
    }
    return [remedy for remedy in allowed if allowed[remedy]]


def describe(found: Explained, noun: str = "line") -> Iterator[str]:
    """The lines that tell a user what was found."""
    if found.explanation is None:
        yield "No explanation that was tried fits every row."
        if found.nearest:
            right = found.rows - len(found.refuted_by)
            yield f"The nearest fits {right} of {found.rows}: {found.written(found.nearest)}"
            yield "It is refuted by:"
            yield from _listed(
                [f"{noun} {r.line}: {_cell(r.element)} is {spell(r.tag)}" for r in found.refuted_by]
            )
    elif not found.alternatives:
        yield found.written(found.explanation)
        yield f"It fits every row of {found.rows}, and no other meaning that was tried does."
    else:
        fitting = list(map(found.written, (found.explanation, *found.alternatives)))
        yield fitting[0]
        yield f"The board does not settle it: at least {len(fitting):,} different meanings fit."
        yield f"The tag of {_cell(found.question or '')} would best tell them apart. They predict:"
        yield from _listed(
            [f"{spell(tag):7}{text}" for tag, text in zip(found.predictions, fitting, strict=True)]
        )
    if found.checked_by == "learned":
        yield "This rests on the learned interpreter, which can misread an explanation."


def _cell(element: str) -> str:
    """The element as a board file takes it, in quotes if its ends would otherwise be in doubt."""
    if element and element == element.strip() and not {",", '"'} & set(element):
        return element
    return '"' + element.replace('"', '""') + '"'


def _listed(lines: list[str]) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:LEADING])
    if len(lines) > LEADING:
        yield f"  and {len(lines) - LEADING:,} more"
