"""`elframe runs`"""

from datetime import datetime

import click

import elframe
from elframe.evaluation.metrics import METRICS

from ..progress import watch
from ..render.results import BREAKDOWN, show_run
from ..render.terminal import show, table
from ..render.text import print_json, share
from .options import json_option


@click.group("runs", invoke_without_command=True)
@json_option
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """List, show and remove stored runs. `elframe compare --run ID` compares them again."""
    if context.invoked_subcommand is None:
        context.invoke(list_, as_json=as_json)
    elif as_json:
        raise click.UsageError(f"Put --json after {context.invoked_subcommand!r}.")


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the stored runs, oldest first."""
    summaries = [run.summary for run in elframe.list_runs(progress=watch())]
    if as_json:
        print_json(summaries)
    elif not summaries:
        click.echo("No runs are stored yet.")
    else:
        header = ["Id", "Finished", "Problem", "Solver", "Training", "Seed", "Games"]
        rows = [
            [
                summary["id"],
                f"{datetime.fromisoformat(summary['created']).astimezone():%Y-%m-%d %H:%M}",
                summary["problem"],
                summary["label"],
                "{rules}×{observations}".format(**summary["training"]),
                str(summary["seed"]),
                str(summary["games"]),
                *(share(summary["metrics"][metric]) for metric in BREAKDOWN),
                ", ".join(summary["given"]),
            ]
            for summary in summaries
        ]
        show(table([*header, *(METRICS[metric] for metric in BREAKDOWN), "Given"], rows))


@command.command("show")
@click.argument("run_id", metavar="ID")
@json_option
def show_(run_id: str, as_json: bool) -> None:
    """Show a run as it was shown when it finished. The start of its ID is enough."""
    show_run(elframe.find_run(run_id), as_json)


@command.command("remove")
@click.argument("run_ids", metavar="ID...", nargs=-1, required=True)
@json_option
def remove(run_ids: tuple[str, ...], as_json: bool) -> None:
    """Delete runs. Trained parts stay in the cache."""
    removed = elframe.remove_runs(*run_ids)
    if as_json:
        print_json(removed)
    else:
        click.echo(f"Removed {', '.join(removed)}.")
