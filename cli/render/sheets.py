"""A comparison as tables of plain text, which each format then escapes in its own way."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from elframe.evaluation.comparison import Comparison, Row
from elframe.evaluation.metrics import METRICS

from .results import BREAKDOWN, scored
from .text import MISSING, amount

_KEYS = ("Problem", "Solver", "Training", "First", "Second")
_CONTEXT = ("Problem", "Training", "Games×seeds", "Games", "Metric")


class Sheet(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    @property
    def keys(self) -> int:
        """How many of the first columns name a row."""
        return len(list(takewhile(_KEYS.__contains__, self.header)))


def sheets(comparison: Comparison, metrics: Sequence[str] = ()) -> list[Sheet]:
    """The scores, the costs and the paired tests, as far as there are any."""
    rows = comparison.rows
    tables = _scores(rows, metrics or _telling_metrics(rows)), _costs(rows), _tests(comparison)
    return [_narrowed(sheet) for sheet in tables if sheet.rows]


def remarks(comparison: Comparison) -> list[str]:
    """What must be read with the tables."""
    failed = [f"Failed: {cell}: {reason}" for cell, reason in comparison.failures.items()]
    errors = [
        f"Games of {row.label} on {row.problem} that ended in an error: {count:,}."
        for row in comparison.rows
        if (count := row.summary["errors"])
    ]
    return [*failed, *errors, *comparison.notes]


def size(row: Row) -> str:
    return "{}×{}".format(*row.size)


def name_among(row: Row, rows: Sequence[Row]) -> str:
    """The solver, with its training size if the problem has several."""
    sizes = {other.size for other in rows if other.problem == row.problem}
    return row.label if len(sizes) == 1 else f"{row.label}, {size(row)}"


def _telling_metrics(rows: Sequence[Row]) -> list[str]:
    values = {metric: {row.summary["metrics"][metric] for row in rows} for metric in METRICS}
    known = [metric for metric in BREAKDOWN if values[metric] != {None}]
    return known if known and values["answered"] == {1} else [*known, "answered"]


def _narrowed(sheet: Sheet) -> Sheet:
    """What every row has in common goes to the title, so that the table fits a page."""
    columns = list(zip(sheet.header, *sheet.rows, strict=True))
    common = [c for c in columns if c[0] in _CONTEXT and len(set(c[1:])) == 1]
    header, *rows = zip(*(column for column in columns if column not in common), strict=True)
    title = "".join(f". {name}: {value}" for name, value, *_ in common)
    return Sheet(sheet.title + title, header, rows)


def _scores(rows: Sequence[Row], metrics: Sequence[str]) -> Sheet:
    def cells(row: Row) -> list[str]:
        summary = row.summary
        played = f"{summary['games']}×{len(row.runs)}"
        counts = summary["counts"]
        # Every game counts towards "answered", and seeds may or may not share their games.
        games = max(summary["games"], counts["answered"])
        scores = [
            scored(summary["metrics"][m], summary["intervals"][m], counts[m], games)
            for m in metrics
        ]
        given = ", ".join(summary["given"]) or MISSING
        return [row.problem, row.label, size(row), played, *scores, given]

    header = [
        "Problem",
        "Solver",
        "Training",
        "Games×seeds",
        *(METRICS[m] for m in metrics),
        "Given",
    ]
    return Sheet("Scores, with 95% intervals", header, list(map(cells, rows)))


def _costs(rows: Sequence[Row]) -> Sheet:
    def cells(row: Row) -> list[str]:
        seconds, cost = row.summary["seconds"], row.summary["cost"]
        each = seconds["solve"] and 1000 * seconds["solve"] / row.summary["games"]
        amounts = map(amount, (seconds["fit"], each, *map(cost.get, names)))
        return [row.problem, name_among(row, rows), *amounts]

    names = sorted({name for row in rows for name in row.summary["cost"]})
    header = ["Problem", "Solver", "Fit (s)", "Game (ms)", *names]
    title = "Time, and cost of a game, with no fit time for parts found in the cache"
    return Sheet(title, header, list(map(cells, rows)))


def _tests(comparison: Comparison) -> Sheet:
    pairs = [(t, comparison.rows[t.first], comparison.rows[t.second]) for t in comparison.tests]
    # In a grid, rows that differ in both solver and size say little, and would be most pairs.
    telling = [(t, a, b) for t, a, b in pairs if a.label == b.label or a.size == b.size]
    lines = []
    for test, first, second in telling or pairs:
        lines.append(
            [
                " and ".join(dict.fromkeys((first.problem, second.problem))),
                *(name_among(row, comparison.rows) for row in (first, second)),
                METRICS[test.metric],
                str(test.games),
                "{:+.3f} [{:+.3f}, {:+.3f}]".format(test.difference, *test.interval),
                f"{test.first_better}:{test.second_better}",
                f"{test.p:.3f}" if test.p >= 0.001 else "<0.001",
                "same" if test.same_training else "differs",
            ]
        )
    header = ["Problem", "First", "Second", "Metric", "Games", "Lead", "Wins", "p", "Training"]
    return Sheet("Leads, with 95% intervals, and sign tests on shared games", header, lines)
