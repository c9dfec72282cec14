"""`elframe runs`"""

from datetime import datetime

import click
from attrs import asdict

import elframe
from elframe.evaluation.metrics import METRICS

from ..progress import watch
from ..render.diagnosis import diagnosis_sheets
from ..render.results import BREAKDOWN, show_game, show_run
from ..render.terminal import plain, show, table
from ..render.text import print_json, share
from .options import json_option


@click.group("runs", invoke_without_command=True)
@json_option
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """List, show, diagnose and remove stored runs. `elframe compare --run ID` compares them."""
    if context.invoked_subcommand is None:
        context.invoke(list_, as_json=as_json)
    elif as_json:
        raise click.UsageError(f"Put --json after {context.invoked_subcommand!r}.")


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the stored runs, oldest first."""
    runs = elframe.list_runs(progress=watch())
    if as_json:
        print_json([run.summary for run in runs])
    elif not runs:
        click.echo("No runs are stored yet.")
    else:
        header = ["Id", "Finished", "Problem", "Solver", "Training", "Seed", "Games"]
        rows = [
            [
                record.id,
                f"{datetime.fromisoformat(record.created).astimezone():%Y-%m-%d %H:%M}",
                record.problem,
                record.label,
                f"{record.training.rules}×{record.training.observations}",
                str(record.seed),
                str(record.games),
                *(share(record.metrics[metric]) for metric in BREAKDOWN),
                ", ".join(record.given),
            ]
            for record in (run.record for run in runs)
        ]
        show(table([*header, *(METRICS[metric] for metric in BREAKDOWN), "Given"], rows))


@command.command("show")
@click.argument("run_id", metavar="ID")
@click.option("--game", metavar="ID", help="Show just this game.")
@json_option
def show_(run_id: str, game: str | None, as_json: bool) -> None:
    """Show a run, with any prompts and replies of its games. The start of its ID is enough."""
    if game is None:
        show_run(elframe.find_run(run_id), as_json, calls=True)
    else:
        show_game(elframe.find_run(run_id), game, as_json)


@command.command("diagnose")
@click.argument("run_id", metavar="ID")
@json_option
def diagnose(run_id: str, as_json: bool) -> None:
    """Show a run's failures by cause and by kind of rule, and how its training went."""
    diagnosis = elframe.Diagnosis.of(elframe.find_run(run_id))
    if as_json:
        print_json(asdict(diagnosis))
        return
    for sheet in diagnosis_sheets(diagnosis):
        show(plain(sheet.title, "bold"), table(sheet.header, sheet.rows), "")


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
