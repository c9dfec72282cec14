"""The file that `--predictions` writes."""

from collections.abc import Sequence
from pathlib import Path

from elframe.data.sources import FolderSource
from elframe.errors import ElframeError
from elframe.files import check_writable
from elframe.jsonl import Record, read_lines, write_lines
from elframe.records import Game

from .plan import Plan
from .saved import ENTRIES
from .solving import Outcome


def write_predictions(path: Path, games: Sequence[Game], outcomes: Sequence[Outcome]) -> None:
    write_lines(path, map(_line, games, outcomes))


def check_destination(path: Path, plan: Plan, save: Path | None) -> None:
    """Refuses, before any long work, a path where predictions would destroy something else."""
    inputs = plan.source.files() if isinstance(plan.source, FolderSource) else []
    inputs += plan.saved.files() if plan.saved else []
    if path.resolve() in {file.resolve() for file in inputs}:
        raise ElframeError(
            f"--predictions would overwrite {path}, which is part of the data or the model."
        )
    if save and (
        save.resolve().is_relative_to(path.resolve())
        or any(path.resolve().is_relative_to(save.resolve() / name) for name in ENTRIES)
    ):
        raise ElframeError(f"--predictions cannot write {path}, where --save puts the model.")
    check_writable(path)
    if path.exists() and not _holds_predictions(path):
        raise ElframeError(
            f"--predictions would overwrite {path}, which holds something other than predictions. "
            "Name another file, or remove this one."
        )


def _holds_predictions(path: Path) -> bool:
    try:
        return all(
            read_lines(path, lambda line: {"id"} < set(line) <= {"id", "explanation", "tags"})
        )
    except ElframeError:
        return False


def _line(game: Game, outcome: Outcome) -> Record:
    """Only what the solver itself gave, so that `score` makes the same of it."""
    answer = outcome.answer
    tags = None if answer.tags is None or outcome.interpreted else answer.tags.tolist()
    return {"id": game.id, "explanation": answer.explanation, "tags": tags}
