"""Printing a comparison. Whatever a name or a rule contains, it stays text in every format."""

import csv
import io
import re
from collections.abc import Callable, Sequence

import click

from elframe.evaluation.comparison import Comparison, Row
from elframe.evaluation.metrics import METRICS

from . import latex
from .sheets import remarks, sheets
from .terminal import plain, show, table
from .text import printable

Printer = Callable[[Comparison, Sequence[str]], None]


def print_table(comparison: Comparison, metrics: Sequence[str]) -> None:
    for sheet in sheets(comparison, metrics):
        show(plain(sheet.title, "bold"), table(sheet.header, sheet.rows, sheet.keys), "")
    show(*(plain(remark, "yellow") for remark in remarks(comparison)))


def print_markdown(comparison: Comparison, metrics: Sequence[str]) -> None:
    def escape(text: str) -> str:
        # A bracket makes a link only with its partner, so that intervals can stay readable.
        return re.sub(r"[\\`*_<>|&$~#]|\](?=[(\[:])", r"\\\g<0>", printable(text))

    for sheet in sheets(comparison, metrics):
        click.echo(f"**{escape(sheet.title)}**\n")
        for cells in (sheet.header, ["---"] * len(sheet.header), *sheet.rows):
            click.echo(f"| {' | '.join(map(escape, cells))} |")
        click.echo()
    for remark in remarks(comparison):
        click.echo(f"- {escape(remark)}")


def print_latex(comparison: Comparison, metrics: Sequence[str]) -> None:
    for sheet in sheets(comparison, metrics):
        # Comments are escaped too, since they are there to be made into a caption.
        click.echo("\n".join([f"% {latex.escape(sheet.title)}", *latex.tabulars(sheet)]))
    for remark in remarks(comparison):
        click.echo(f"% {latex.escape(remark)}")


def print_csv(comparison: Comparison, metrics: Sequence[str]) -> None:
    """One table of unrounded numbers, with every metric unless some are named."""
    records = [_flatten(row, metrics or list(METRICS)) for row in comparison.rows]
    text = io.StringIO()
    columns = dict.fromkeys(column for record in records for column in record)
    writer = csv.DictWriter(text, list(columns), lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    click.echo(text.getvalue(), nl=False)
    for remark in remarks(comparison):
        click.echo(printable(remark), err=True)


def _flatten(row: Row, metrics: Sequence[str]) -> dict[str, object]:
    summary = row.summary
    names = {"problem": row.problem, "solver": row.label, "given": ", ".join(summary["given"])}
    record: dict[str, object] = {column: _inert(text) for column, text in names.items()}
    record |= summary["training"] | {"seeds": len(row.runs)}
    record |= {count: summary[count] for count in ("games", "errors")}
    for metric in metrics:
        low, high = summary["intervals"][metric] or (None, None)
        record |= {metric: summary["metrics"][metric], f"{metric}_low": low, f"{metric}_high": high}
        record[f"{metric}_games"] = summary["counts"][metric]
    for part in ("seconds", "cost"):
        record |= {f"{part}_{printable(name)}": value for name, value in summary[part].items()}
    return record


def _inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from taking the text for a formula."""
    return ("'" if text.lstrip().startswith(tuple("=+-@")) else "") + printable(text)


FORMATS: dict[str, Printer] = {
    "table": print_table,
    "csv": print_csv,
    "markdown": print_markdown,
    "latex": print_latex,
}
