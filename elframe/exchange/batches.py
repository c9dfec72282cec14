"""Answers that come in several files. Each run of a name holds those of the runs before it."""

from collections.abc import Iterable, Mapping
from typing import Any

from elframe.evaluation.runs import Run, list_runs
from elframe.hashing import digest
from elframe.jsonl import Record

_SAME_EXAM = ("env", "data_digest", "seed", "benchmark_seed", "split", "board", "noise", "scramble")


def scored_runs(name: str) -> list[Run]:
    """Those that `score` stored under this name, oldest first."""
    return [r for r in list_runs() if r.record.solver == name and "answers" in r.record.config]


def latest(runs: Iterable[Run]) -> list[Run]:
    """Without those that a later one has taken up, or was told to replace."""
    return list({_exam_of(run): run for run in runs}.values())


def earlier_batch(name: str, config: Mapping[str, Any], training: str | None) -> Run | None:
    """The run that holds all of this name's answers to the same games so far."""
    wanted = _exam(config, training)
    return next((run for run in latest(scored_runs(name)) if _exam_of(run) == wanted), None)


def lines_of(run: Run) -> dict[str, Record]:
    games = zip(run.scores, run.games, strict=True)
    return {score.id: game["line"] for score, game in games if "line" in game}


def _exam_of(run: Run) -> str:
    return _exam(run.record.config, run.record.fingerprints.training)


def _exam(config: Mapping[str, Any], training: str | None) -> str:
    settings = [config.get(name) for name in _SAME_EXAM]
    return digest(settings, config["options"]["env"], config["games"], training)
