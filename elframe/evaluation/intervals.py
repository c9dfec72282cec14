"""From the scores of games to means with 95% intervals."""

from collections.abc import Callable, Mapping, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from attrs import frozen

from elframe.jsonl import Record

from .metrics import METRICS

_Z = 1.959964
_PER_TAG = ("t_acc", "majority_acc")
_GRADED = (*_PER_TAG, "balanced_acc")


@frozen(kw_only=True)
class GameScore:
    """What is kept of every game for tables, curves and paired tests."""

    id: str
    content: str
    """A hash of the board and the queries, by which runs are paired whatever ids they use."""
    kind: str | None
    held_out: bool
    board: int
    queries: int
    values: Mapping[str, float]
    """The metrics that the game counts towards."""
    hits: int | None
    rank: int | None
    error: str | None


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def estimate(scores: Sequence[GameScore], metric: str) -> Estimate | None:
    """A metric over the games that count towards it, or None if none does."""
    counted = [score for score in scores if metric in score.values]
    if not counted:
        return None
    values = np.array([score.values[metric] for score in counted])
    weights = np.array([score.queries if metric in _PER_TAG else 1 for score in counted])
    mean = float(np.average(values, weights=weights))
    # A game that several seeds played is still only one game.
    games = len({score.content for score in counted})
    if metric not in _GRADED:
        return _wilson(mean, games)
    if games == 1:
        return Estimate(mean, 0.0, 1.0)
    # The tags of a game are right or wrong together, so games are the units, and not tags.
    spread = np.mean((weights / weights.mean() * (values - mean)) ** 2)
    return around(mean, _Z * sqrt(spread / (games - 1)))


def around(mean: float, margin: float) -> Estimate:
    return Estimate(mean, max(0.0, mean - margin), min(1.0, mean + margin))


def summarise(scores: Sequence[GameScore]) -> dict[str, object]:
    """The number of `games`, every metric's mean, and the `intervals` of those."""
    means, intervals = tabulate(lambda metric: estimate(scores, metric))
    return {"games": len(scores), **means, "intervals": intervals}


def tabulate(estimator: Callable[[str], Estimate | None]) -> tuple[Record, Record]:
    """Every metric's mean, and every metric's interval."""
    estimates = {metric: estimator(metric) for metric in METRICS}
    return (
        {metric: found and found.mean for metric, found in estimates.items()},
        {metric: found and [found.low, found.high] for metric, found in estimates.items()},
    )


def by_kind(scores: Sequence[GameScore]) -> dict[str, list[GameScore]]:
    kinds = sorted({score.kind for score in scores if score.kind is not None})
    return {kind: [score for score in scores if score.kind == kind] for kind in kinds}


def _wilson(share: float, count: int) -> Estimate:
    """Unlike the normal interval, Wilson's does not shrink to nothing at a share of 0 or 1."""
    pull = _Z**2 / count
    centre = (share + pull / 2) / (1 + pull)
    margin = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    _, low, high = around(centre, margin)
    return Estimate(share, min(low, share), max(high, share))
