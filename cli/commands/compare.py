"""`elframe compare`"""

from pathlib import Path
from typing import Any

import click

import elframe
from elframe.evaluation.metrics import METRICS
from elframe.files import check_writable
from elframe.sweep.grid import Each

from ..progress import watch, watched
from ..render.formats import FORMATS
from ..render.text import print_json
from .options import ACTIVE, GAMES, PROBLEM, SEARCH, TRAINING, json_option, pairs, settings

_HELP = {
    "env": "An environment, with any options as in NAME:KEY=VALUE.",
    "solver": "A solver, with any options as in crn:interpreter=exact, or a name given to `score`.",
    "seed": "The first seed.  [default: 0]",
}
_FLAGS = ("strict", "scramble", "allow_seen")


def _swept(context: click.Context, option: click.Parameter, texts: list[str]) -> dict[str, Each]:
    return {name: Each(values) for name, values in pairs(texts).items()}


_SWEPT: dict[str, dict[str, Any]] = {
    name: {"multiple": True} | ({"help": _HELP[name]} if name in _HELP else {})
    for name in (*PROBLEM, *GAMES, *TRAINING, *SEARCH, *ACTIVE)
    if name not in _FLAGS
} | {"options": {"callback": _swept}}


@click.command("compare")
@settings(*_FLAGS, **_SWEPT)
@click.option("--seeds", default=1, show_default=True, metavar="N", help="How many seeds.")
@click.option("--run", "runs", multiple=True, metavar="ID", help="A stored run. Repeatable.")
@click.option("--fresh", is_flag=True, help="Solve again even what is stored.")
@click.option(
    "--jobs", type=int, metavar="N", help="Runs at a time.  [default: cores / 2, up to 4]"
)
@click.option("--threads", type=int, metavar="N", help="For each run.  [default: its share]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster of this scheduler.")
@click.option(
    "--metric",
    "metrics",
    multiple=True,
    type=click.Choice(METRICS),
    metavar="KEY",
    help=f"One of {', '.join(METRICS)}. Repeatable.",
)
@click.option("--format", "style", type=click.Choice([*FORMATS, "json"]), default="table")
@click.option("--report", type=Path, metavar="FILE.html", help="Also write a page of the results.")
@json_option
def command(
    metrics: tuple[str, ...], style: str, report: Path | None, as_json: bool, **chosen: Any
) -> None:
    """Run each problem × solver × seed that is not stored, and print the table.

    Give any option of a run more than once, and every combination is run.
    """
    if as_json and style not in ("table", "json"):
        raise click.UsageError(f"Choose one of --json and --format {style}.")
    if report is not None:
        if report.suffix.lower() not in (".html", ".htm"):
            raise click.BadParameter("The file's name must end in .html.", param_hint="--report")
        check_writable(report)
    comparison = watched(elframe.compare, **chosen)
    if as_json or style == "json":
        print_json(comparison.summary)
    else:
        FORMATS[style](comparison, metrics)
    if report is not None:
        from ..report import write_report  # Matplotlib takes a second to import.

        write_report(comparison, report, metrics)
        watch().note(f"Wrote {report}.")
    if comparison.failures:
        count = len(comparison.failures)
        raise click.ClickException(f"Runs that failed: {count}. The same command tries them again.")
