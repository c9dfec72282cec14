"""From the scores of games to means with 95% intervals."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from attrs import field, frozen

from elframe.jsonl import Record

from .margins import Margins, combined, over_games, over_seeds
from .metrics import METRICS, with_misses

_PER_TAG = ("t_acc", "majority_acc")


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
    values: Mapping[str, float] = field(converter=with_misses)
    """The metrics that the game counts towards."""
    hits: int | None
    rank: int | None
    error: str | None
    cause: str | None = None
    """Why the answer is not wholly right."""


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


Seeds = Sequence[Sequence[GameScore]]
"""The scores of runs that differ only in their seeds."""


class _Result(NamedTuple):
    """One metric of one game."""

    game: str
    value: float
    weight: float


def estimate(scores: Sequence[GameScore], metric: str) -> Estimate | None:
    """A metric over the games that count towards it, or None if none does."""
    return estimate_over_seeds([scores], metric)


def estimate_over_seeds(seeds: Seeds, metric: str) -> Estimate | None:
    """The mean of all games. The interval allows for other games, and for other seeds too."""
    if not (runs := _results(seeds, metric)):
        return None
    # A game's tags are right or wrong together, and a game played twice is still only one.
    _, values, weights = zip(*_by_game(runs).values(), strict=True)
    mean = fmean(values, weights)
    below, above = combined(over_games(values, weights), _between_seeds(runs), _overlap(runs))
    return Estimate(mean, max(0.0, mean - below), min(1.0, mean + above))


def gaps(first: Seeds, second: Seeds, metric: str) -> dict[str, float]:
    """For each game that both played, the first's mean over its seeds less the second's."""
    ours, theirs = (_by_game(_results(seeds, metric)) for seeds in (first, second))
    return {game: ours[game].value - theirs[game].value for game in ours if game in theirs}


def estimate_lead(first: Seeds, second: Seeds, metric: str) -> Estimate:
    """The mean of the `gaps`, of which there must be some."""
    shared = gaps(first, second, metric)
    halves = over_games([(gap + 1) / 2 for gap in shared.values()], [1] * len(shared))
    ours, theirs = (
        _results([[s for s in scores if s.content in shared] for scores in seeds], metric)
        for seeds in (first, second)
    )
    luck = combined(_between_seeds(ours), _between_seeds(theirs).mirrored(), apart=1)
    overlap = max(_overlap(ours), _overlap(theirs))
    below, above = combined(Margins(2 * halves.below, 2 * halves.above), luck, overlap)
    mean = fmean(shared.values())
    return Estimate(mean, max(-1.0, mean - below), min(1.0, mean + above))


def summarise(scores: Sequence[GameScore]) -> Record:
    """The number of `games`, every metric's mean, and the `intervals` and `counts` of those."""
    means, intervals = tabulate(lambda metric: estimate(scores, metric))
    return {"games": len(scores), **means, "intervals": intervals, "counts": count_games(scores)}


def tabulate(estimator: Callable[[str], Estimate | None]) -> tuple[Record, Record]:
    """Every metric's mean, and every metric's interval."""
    estimates = {metric: estimator(metric) for metric in METRICS}
    return (
        {metric: found and found.mean for metric, found in estimates.items()},
        {metric: found and [found.low, found.high] for metric, found in estimates.items()},
    )


def count_games(scores: Sequence[GameScore]) -> dict[str, int]:
    """How many different games each metric rests on."""
    return {metric: len({s.content for s in scores if metric in s.values}) for metric in METRICS}


def by_kind(scores: Sequence[GameScore]) -> dict[str, list[GameScore]]:
    kinds = sorted({score.kind for score in scores if score.kind is not None})
    return {kind: [score for score in scores if score.kind == kind] for kind in kinds}


def _results(seeds: Seeds, metric: str) -> list[list[_Result]]:
    """Those of each seed that has any."""

    def result(score: GameScore) -> _Result:
        weight = score.queries if metric in _PER_TAG else 1
        return _Result(score.content, score.values[metric], weight)

    runs = ([result(score) for score in scores if metric in score.values] for scores in seeds)
    return [run for run in runs if run]


def _pooled(results: Iterable[_Result]) -> _Result:
    games, values, weights = zip(*results, strict=True)
    return _Result(games[0], fmean(values, weights), sum(weights))


def _by_game(runs: Sequence[Sequence[_Result]]) -> dict[str, _Result]:
    played = defaultdict(list)
    for result in (result for run in runs for result in run):
        played[result.game].append(result)
    return {game: _pooled(results) for game, results in played.items()}


def _between_seeds(runs: Sequence[Sequence[_Result]]) -> Margins:
    _, means, weights = zip(*map(_pooled, runs), strict=True)
    return over_seeds(means, weights)


def _overlap(runs: Sequence[Sequence[_Result]]) -> float:
    """1 if all seeds played the same games, whose luck their spread then hides; 0 if none did."""
    games = [{result.game for result in run} for run in runs]
    played = sum(map(len, games))
    repeats = played - len(set().union(*games))
    return repeats and repeats / (played - max(map(len, games)))
