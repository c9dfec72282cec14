"""Telling a solver and its parts what a run is about to ask of them."""

import time
from collections.abc import Sequence
from pathlib import Path

from elframe.cache.journal import appending, entries
from elframe.records import Game, Workload

from .model import Model

_OPENING = 2


def announce(model: Model, games: Sequence[Game], folder: Path) -> int | None:
    """Returns how many games may be under way at once, if any part says. `folder` is the run's."""
    config, plan = model.config, model.plan
    learners = {role: model.assembly.member(role).learner for role in plan.parts}
    generator = learners.get("generator")
    board = max(len(game.board) for game in games)
    workload = Workload(
        games=len(games),
        board=board if config.active is None else _OPENING + config.active,
        queries=max(len(game.queries) for game in games),
        questions=(config.active or 0) if config.questions == "chosen" else 0,
        conjectures=generator.stages(config.conjectures)[0] if generator else 1,
        not_before=_first_start(folder / "start") if config.fresh else 0.0,
    )
    for learner in learners.values():
        learner.prepare(workload)
    return max(filter(None, (learner.concurrency for learner in learners.values())), default=None)


def _first_start(journal: Path) -> float:
    """A fresh run that was interrupted carries on, with the replies that it has paid for."""
    with appending(journal) as keep:
        keep(time.time())
    return float(next(entries(journal)))
