"""The report's charts, as SVG."""

import io
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from textwrap import fill
from typing import Any, NamedTuple, cast

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy

from elframe.evaluation.comparison import Row
from elframe.evaluation.intervals import Estimate, GameScore
from elframe.evaluation.metrics import METRICS

from .results import HELD_OUT
from .sheets import name_among, size
from .text import printable

# Without `parse_math`, a dollar sign in a name would start a formula.
_STYLE: Any = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_GRID = "#e6e6e6"
_LABEL_LETTERS, _LINE_INCHES = 24, 0.15


class Chart(NamedTuple):
    caption: str
    svg: bytes


def charts(rows: Sequence[Row]) -> list[Chart]:
    """Those charts of one problem's rows that there is something to draw for."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The browser sets the text, in fonts that may well have the letter.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        return [*_by_conjectures(rows), *_by_size(rows), *_by_kind(rows)]


def found_within(row: Row, budgets: np.ndarray) -> np.ndarray:
    """For each budget, the share of games whose right answer was among that many conjectures."""
    scores = [score for run in row.runs for score in run.scores if "r_acc" in score.values]
    ranks = np.sort([score.rank for score in scores if score.values["r_acc"] and score.rank])
    return np.asarray(np.searchsorted(ranks, budgets, side="right") / len(scores))


def _by_conjectures(rows: Sequence[Row]) -> Iterator[Chart]:
    curves = {}
    for row in rows:
        ranks = [s.rank for run in row.runs for s in run.scores if s.rank and "r_acc" in s.values]
        if ranks:
            curves[row] = np.unique([1, *ranks, round(row.summary["cost"].get("conjectures") or 1)])
    if curves:
        axes = _axes("R-Acc")
        for row, budgets in curves.items():
            shares, colour = found_within(row, budgets), _colour(row, rows)
            axes.step(budgets, shares, ".-", where="post", markevery=[-1], color=colour)
        axes.set(xscale="log", xlabel="Conjectures tried")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter("")
        caption = "R-Acc against the number of conjectures"
        yield _finish(caption, axes, axes.lines, [name_among(row, rows) for row in curves])


def _by_size(rows: Sequence[Row]) -> Iterator[Chart]:
    sizes = {row.size: size(row) for row in sorted(rows, key=lambda row: row.size)}
    if len(sizes) < 2:
        return
    metric = _common_metric(rows)
    series: dict[str, list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.size):
        series[row.label].append(row)
    axes = _axes(METRICS[metric], width=max(5, 0.7 * len(sizes)))
    for members in series.values():
        means, spans = _bars([row.estimate(metric) for row in members])
        places = [list(sizes).index(row.size) for row in members]
        axes.errorbar(places, means, spans, fmt=".-", capsize=2, color=_colour(members[0], rows))
    axes.set_xticks(range(len(sizes)), [text.replace("×", "\n×") for text in sizes.values()])
    axes.set_xlabel("Training rules × observations")
    yield _finish(f"{METRICS[metric]} against training size", axes, axes.containers, list(series))


def _by_kind(rows: Sequence[Row]) -> Iterator[Chart]:
    summaries = [run.summary for row in rows for run in row.runs]
    kinds = sorted({kind for summary in summaries for kind in summary["by_kind"]})
    groups = {kind: _of_kind(kind) for kind in kinds}
    if any(summary["held_out"] for summary in summaries):
        groups[HELD_OUT] = lambda score: score.held_out
    if groups:
        yield _grouped_bars(rows, groups)


def _of_kind(kind: str) -> Callable[[GameScore], bool]:
    return lambda score: score.kind == kind


def _grouped_bars(rows: Sequence[Row], groups: Mapping[str, Callable[[GameScore], bool]]) -> Chart:
    """The bars lie flat, so that the chart can grow to hold any number of labels."""
    metric, thickness = _common_metric(rows), 0.8 / len(rows)
    played = {
        s.content: s for r in rows for run in r.runs for s in run.scores if metric in s.values
    }
    labels = [
        f"{fill(printable(name), _LABEL_LETTERS)}\nn = {sum(map(where, played.values())):,}"
        for name, where in groups.items()
    ]
    lines = max(len(rows), *(label.count("\n") + 1 for label in labels))
    figure = Figure(figsize=(4, len(groups) * (lines + 1) * _LINE_INCHES))
    axes, bars = figure.add_axes((0, 0, 1, 1)), []
    for position, row in enumerate(rows):
        means, spans = _bars([row.estimate(metric, where) for where in groups.values()])
        places = np.arange(len(groups)) - 0.4 + thickness * (position + 0.5)
        colour, style = _colour(row, rows), {"elinewidth": 0.8}
        bars.append(axes.barh(places, means, thickness, xerr=spans, color=colour, error_kw=style))
    axes.set(xlabel=METRICS[metric], xlim=(0, 1.03), ylim=(len(groups) - 0.5, -0.5), axisbelow=True)
    axes.set_yticks(range(len(groups)), labels)
    axes.grid(axis="x", color=_GRID)
    names = [name_among(row, rows) for row in rows]
    return _finish(f"{METRICS[metric]} by kind of rule", axes, bars, names)


def _common_metric(rows: Sequence[Row]) -> str:
    """The strictest metric that every row has."""
    # The majority tag's score is a fact about the games, and the same for every solver.
    earned = (metric for metric in METRICS if metric != "majority_acc")
    return next(m for m in earned if all(row.summary["metrics"][m] is not None for row in rows))


def _bars(estimates: Sequence[Estimate | None]) -> tuple[np.ndarray, np.ndarray]:
    """The means, and how far each interval reaches below and above."""
    mean, low, high = np.array([found or (np.nan,) * 3 for found in estimates]).T
    return mean, np.array([mean - low, high - mean]).clip(min=0)


def _colour(row: Row, rows: Sequence[Row]) -> tuple[float, ...]:
    """The same in every chart of a problem."""
    palette = matplotlib.colormaps["tab10" if len(rows) <= 10 else "tab20"]
    return tuple(palette(rows.index(row) % palette.N))


def _axes(label: str, width: float = 5) -> Axes:
    axes = Figure(figsize=(width, 2.8)).subplots()
    axes.set(ylabel=label, ylim=(0, 1.03), axisbelow=True)
    axes.grid(axis="y", color=_GRID)
    return axes


def _finish(caption: str, axes: Axes, marks: Sequence[Any], names: Sequence[str]) -> Chart:
    # The space keeps a name that starts with an underscore from being left out.
    labels = [f" {printable(name)}" for name in names]
    figure, image = cast(Figure, axes.figure), io.BytesIO()
    below = offset_copy(axes.transAxes, figure, y=-0.55)  # In inches, whatever the chart's height.
    place: Any = {"loc": "upper left", "bbox_to_anchor": (0, 0), "bbox_transform": below}
    axes.legend(marks, labels, frameon=False, **place)
    figure.savefig(image, format="svg", bbox_inches="tight", metadata={"Date": None})
    return Chart(caption, image.getvalue())
