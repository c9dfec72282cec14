"""`elframe compare`"""

from pathlib import Path
from typing import Any

import click

import elframe
from elframe.evaluation.metrics import METRICS
from elframe.files import check_writable

from ..progress import watch, watched
from ..render.formats import FORMATS
from ..render.text import print_json
from .options import ACTIVE, GAMES, PROBLEM, SEARCH, TRAINING, json_option, settings

_REPEATED = {
    "env": "An environment, with any options as in NAME:KEY=VALUE.",
    "data": "A data folder. With one --env too, it gets every metric.",
    "solver": "A solver, with any options as in crn:interpreter=exact, or a name given to `score`.",
    "rules": "Explained phenomena in training.",
    "observations": "Observations of each.",
}


@click.command("compare")
@settings(
    *PROBLEM,
    *GAMES,
    *TRAINING,
    *SEARCH,
    *ACTIVE,
    seed={"help": "The first seed.  [default: 0]"},
    **{name: {"multiple": True, "help": f"{text} Repeatable."} for name, text in _REPEATED.items()},
)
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
    """Run each problem × training size × solver × seed that is not stored, and print the table."""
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
