"""One run, as its user reads it."""

from collections.abc import Iterator

from rich.console import RenderableType

from elframe import Run
from elframe.evaluation.intervals import GameScore
from elframe.evaluation.metrics import HEADLINES, METRICS
from elframe.jsonl import Record

from .terminal import draw_board, plain, show, table
from .text import amount, print_json, share

BREAKDOWN = ("r_acc", "nrs", "t_acc")
HELD_OUT = "(held-out phrase)"


def show_run(run: Run, as_json: bool) -> None:
    if as_json:
        print_json(run.summary)
    else:
        show(*_examples(run), *_scores(run.summary))


def verdict(score: GameScore) -> str:
    """How a game went, in a word, by the strictest measure that it has."""
    if score.error is not None:
        return "error"
    if not score.values["answered"]:
        return "unknown"
    for metric in HEADLINES:
        if metric in score.values:
            return "right" if score.values[metric] else "wrong"
    return "unscored"


def _scores(summary: Record) -> Iterator[RenderableType]:
    training = "{rules:,} rules × {observations:,} observations".format(**summary["training"])
    yield plain(f"{summary['label']} on {summary['problem']}, seed {summary['seed']}", "bold")
    yield plain(f"{training}, {summary['games']:,} games")
    yield plain(f"Given beyond the data: {', '.join(summary['given']) or 'nothing'}")
    yield ""
    metrics, intervals = summary["metrics"], summary["intervals"]
    rows = [(name, share(metrics[key], intervals[key])) for key, name in METRICS.items()]
    yield table(("Metric", "Score [95% interval]"), rows)
    yield ""
    parts = list(summary["by_kind"].items())
    if summary["held_out"]:
        parts.append((HELD_OUT, summary["held_out"]))
    if parts:
        shown = [key for key in BREAKDOWN if metrics[key] is not None]
        yield table(
            ("Kind", "Games", *(METRICS[key] for key in shown)),
            (
                (kind, f"{part['games']:,}", *(share(part[k], part["intervals"][k]) for k in shown))
                for kind, part in parts
            ),
        )
        yield ""
    for title, amounts in (("Seconds", summary["seconds"]), ("Cost of a game", summary["cost"])):
        if known := [f"{name} {amount(n)}" for name, n in amounts.items() if n is not None]:
            yield plain(f"{title}: {', '.join(known)}")
    if summary["errors"]:
        yield plain(
            f"Games that ended in an error, and count as misses: {summary['errors']}", "red"
        )
    for note in summary["notes"]:
        yield plain(note, "yellow")
    yield plain(f"Stored as run {summary['id']}.", "dim")


def _examples(run: Run) -> Iterator[RenderableType]:
    """The first two games, and the first with each verdict."""
    verdicts = [verdict(score) for score in run.scores]
    for position in sorted({*range(min(2, len(verdicts))), *map(verdicts.index, set(verdicts))}):
        score, game = run.scores[position], run.games[position]
        yield plain(f"Game {score.id}: {verdicts[position]}", "bold")
        yield draw_board(game["board"])
        fit = "" if score.hits is None else f"  (fits {score.hits} of {score.board})"
        lines = {"True": game["truth"], "Found": game["found"] and game["found"] + fit}
        for title, text in (lines | {"Error": score.error}).items():
            if text:
                yield plain(f"{title + ':':7}{text}")
        yield ""
