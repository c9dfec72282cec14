"""One run, as its user reads it."""

from collections.abc import Iterator, Sequence

from attrs import asdict
from rich.console import RenderableType

from elframe import ElframeError, Run
from elframe.errors import suggest
from elframe.evaluation.diagnosis import Diagnosis
from elframe.evaluation.intervals import GameScore, by_kind, summarise
from elframe.evaluation.metrics import HEADLINES, METRICS
from elframe.jsonl import Record

from .terminal import Board, plain, show, table
from .text import amount, print_json, share

BREAKDOWN = ("r_acc", "nrs", "t_acc")
HELD_OUT = "(held-out phrase)"


def show_run(run: Run, as_json: bool, calls: bool = False) -> None:
    """With `calls`, the games that are drawn come with their prompts and replies."""
    if as_json:
        print_json(run.summary)
    else:
        show(*_examples(run, calls), *_scores(run))


def show_game(run: Run, game_id: str, as_json: bool) -> None:
    ids = [score.id for score in run.scores]
    if game_id not in ids:
        raise ElframeError(f"The run {run.id} has no game {game_id!r}. {suggest(game_id, ids)}")
    position = ids.index(game_id)
    if as_json:
        print_json(asdict(run.scores[position]) | run.games[position])
    else:
        show(*_game(run.scores[position], run.games[position], calls=True))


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


def scored(mean: float | None, interval: Sequence[float] | None, count: int, games: int) -> str:
    """A cell of a table. It says how many games it rests on, unless that is all `games`."""
    return share(mean, interval) + (f" n={count:,}" if 0 < count < games else "")


def _scores(run: Run) -> Iterator[RenderableType]:
    record, size = run.record, run.record.training
    training = f"{size.rules:,} rules × {size.observations:,} observations"
    if record.fingerprints.training is None:
        training = "No training data"
    yield plain(f"{record.label} on {record.problem}, seed {record.seed}", "bold")
    yield plain(f"{training}, {record.games:,} games")
    yield plain(f"Given beyond the data: {', '.join(record.given) or 'nothing'}")
    for name, choice in Diagnosis.of(run).choices.items():
        yield plain(f"{name.capitalize()}: {choice}")
    yield ""
    yield from _metrics(run.scores)
    for title, amounts in (("Seconds", asdict(record.seconds)), ("Cost of a game", record.cost)):
        if known := [f"{name} {amount(n)}" for name, n in amounts.items() if n is not None]:
            yield plain(f"{title}: {', '.join(known)}")
    if record.errors:
        yield plain(f"Games that ended in an error, and count as misses: {record.errors}", "red")
    for note in record.notes:
        yield plain(note, "yellow")
    yield plain(f"Stored as run {record.id}.", "dim")


def _metrics(scores: Sequence[GameScore]) -> Iterator[RenderableType]:
    """From the games' own scores, as in a comparison, so that the two always agree."""
    whole = summarise(scores)
    yield table(
        ("Metric", "Score [95% interval]", "Games"),
        (
            (name, share(whole[key], whole["intervals"][key]), f"{whole['counts'][key]:,}")
            for key, name in METRICS.items()
        ),
    )
    yield ""
    shown = [key for key in BREAKDOWN if whole[key] is not None]

    def cells(name: str, part: Sequence[GameScore]) -> list[str]:
        found, games = summarise(part), len(part)
        shares = [scored(found[k], found["intervals"][k], found["counts"][k], games) for k in shown]
        return [name, f"{games:,}", *shares]

    parts = [*by_kind(scores).items(), (HELD_OUT, [score for score in scores if score.held_out])]
    if rows := [cells(name, part) for name, part in parts if part]:
        yield table(("Kind", "Games", *(METRICS[key] for key in shown)), rows)
        yield ""


def _examples(run: Run, calls: bool) -> Iterator[RenderableType]:
    """The first two games, and the first with each verdict."""
    verdicts = [verdict(score) for score in run.scores]
    for position in sorted({*range(min(2, len(verdicts))), *map(verdicts.index, set(verdicts))}):
        yield from _game(run.scores[position], run.games[position], calls)


def _game(score: GameScore, game: Record, calls: bool) -> Iterator[RenderableType]:
    yield plain(f"Game {score.id}: {verdict(score)}", "bold")
    yield Board(game["board"])
    fit = "" if score.hits is None else f"  (fits {score.hits} of {score.board})"
    lines = {"True": game["truth"], "Found": game["found"] and game["found"] + fit}
    for title, text in (lines | {"Error": score.error}).items():
        if text:
            yield plain(f"{title + ':':7}{text}")
    for call in game.get("transcript", ()) if calls else ():
        reply = f"Reply ({call['fault']})" if call["fault"] else "Reply"
        for title, text in {
            f"The {call['role']}'s prompt": call["prompt"],
            reply: call["reply"],
        }.items():
            yield plain(f"{title}:", "bold")
            # Indented, so that no reply can pass for a line of ours.
            yield from (plain(f"    {line}") for line in text.split("\n"))
    yield ""
