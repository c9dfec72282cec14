"""What one answer scores."""

from collections.abc import Mapping

import numpy as np

from elframe import bits
from elframe.arrays import Bools
from elframe.elements import Elements
from elframe.records import Answer, Game, Solution
from elframe.semantics import Classes, Semantics

METRICS = {
    "r_acc": "R-Acc",
    "nrs": "NRS",
    "nrs_with_ties": "NRS with ties",
    "nrs_unique": "NRS unique",
    "t_acc": "T-Acc",
    "balanced_acc": "Balanced accuracy",
    "majority_acc": "Majority tag",
    "all_tags_right": "All tags right",
    "answered": "Answered",
}
"""Each metric's key, and its name in a table."""

NEAREST_RULE = ("nrs", "nrs_with_ties", "nrs_unique")
HEADLINES = ("r_acc", "nrs", "all_tags_right")
"""The metrics that can call a game won or lost, in order of preference."""


def measure(
    game: Game, answer: Answer, solution: Solution | None, semantics: Classes | None
) -> dict[str, float]:
    """The metrics that this game counts towards, with its value for each."""
    tags = answer.tags
    values = {"answered": float(tags is not None)}
    if solution is None:
        return values
    truth = solution.tags
    values["majority_acc"] = max(_share(truth), _share(~truth))
    values["all_tags_right"] = float(tags is not None and np.array_equal(tags, truth))
    if tags is not None:
        right = tags == truth
        values["t_acc"] = _share(right)
        recalls = [_share(right[side]) for side in (truth, ~truth) if side.any()]
        values["balanced_acc"] = sum(recalls) / len(recalls)
    if isinstance(semantics, Semantics):  # Only a table of tags knows which rule is the nearest.
        wins = (False,) * 3 if tags is None else nearest_rule(semantics, game.queries, truth, tags)
        values.update(zip(NEAREST_RULE, map(float, wins), strict=True))
    if semantics is not None and solution.explanation is not None:
        found = None if tags is None else answer.explanation
        values["r_acc"] = float(bool(found and semantics.equivalent(found, solution.explanation)))
    return with_misses(values)


def with_misses(values: Mapping[str, float]) -> dict[str, float]:
    """A game with a key and no answer has no tag right. With any more, failing could pay."""
    missed = "all_tags_right" in values and values.get("answered") == 0
    return {**values, "t_acc": 0.0, "balanced_acc": 0.0} if missed else dict(values)


def nearest_rule(
    semantics: Semantics, queries: Elements, truth: Bools, predicted: Bools
) -> tuple[bool, bool, bool]:
    """Whether the truth is the rule nearest to the prediction, in the ways of `NEAREST_RULE`."""
    order = np.argsort(predicted == truth, kind="stable")  # The mistaken queries come first.
    errors, classes = np.count_nonzero(predicted != truth), len(semantics.members)
    disagreements = bits.disagree(semantics.columns(queries[order]), predicted[order])
    if errors == 0:
        return True, True, len(bits.empty_columns(disagreements, classes)) <= 1
    on_mistakes = bits.count_columns(disagreements[:errors], classes, overwrite=True)
    distances = on_mistakes + bits.count_columns(disagreements[errors:], classes, overwrite=True)
    if distances.min() < errors:
        return False, False, False
    # A class with the true tags disagrees with the prediction on the mistakes and nowhere else.
    alike = on_mistakes[distances == errors] == errors
    return bool(alike.all()), True, bool(alike.all() and len(alike) <= 1)


def _share(flags: Bools) -> float:
    return int(np.count_nonzero(flags)) / len(flags)
