"""The fast metrics against their definitions."""

import numpy as np
import pytest

from elframe import Answer, Game, Solution
from elframe.evaluation.metrics import METRICS, measure, nearest_rule


def plain_nearest_rule(table, truth, predicted):
    """`table` has the tags of one rule of each class."""
    distance = (truth != predicted).sum()
    others = [(row != predicted).sum() for row in table if (row != truth).any()]
    strictly = all(distance < other for other in others)
    alone = len(table) - len(others) <= 1
    return strictly, all(distance <= other for other in others), strictly and alone


def test_nearest_rule_agrees_with_its_definition(toy):
    semantics, random, seen = toy.semantics, np.random.default_rng(0), set()
    rules = [members[0] for members in semantics.members]
    whole = toy.environment.interpreter.tag(rules, semantics.elements)
    for _ in range(300):
        rows = random.permutation(81)[: random.integers(1, 82)]
        table = whole[:, rows]
        truth = table[random.integers(len(table))]
        predicted = truth ^ (random.random(len(rows)) < random.choice([0, 0.05, 0.2, 1]))
        found = nearest_rule(semantics, semantics.elements[rows], truth, predicted)
        assert found == plain_nearest_rule(table, truth, predicted)
        seen.add(found)
    assert len(seen) == 4


@pytest.mark.parametrize(
    ("explanation", "right"),
    [("last is red or first is red", 1), ("first is red", 0), ("red red", 0), (None, 0)],
)
def test_r_acc_asks_for_the_true_class(toy, explanation, right):
    game = toy.benchmark.games[0]
    solution = Solution(np.ones(len(game.queries), bool), "first is red or last is red")
    assert (
        measure(game, Answer(solution.tags, explanation), solution, toy.semantics)["r_acc"] == right
    )


def test_accuracies_of_tags(toy):
    game = Game(toy.benchmark.games[0].board, toy.semantics.elements[:4])
    truth, tags = np.array([[1, 0, 0, 0], [1, 1, 0, 0]], dtype=bool)
    assert measure(game, Answer(tags), Solution(truth), None) == pytest.approx(
        {"answered": 1, "t_acc": 0.75, "balanced_acc": 5 / 6}
        | {"majority_acc": 0.75, "all_tags_right": 0}
    )


def test_unknown_is_a_miss_by_every_measure(toy):
    game = toy.benchmark.games[0]
    solution = toy.benchmark.key[game.id]
    values = measure(game, Answer(None, solution.explanation), solution, toy.semantics)
    assert values == dict.fromkeys(METRICS, 0) | {"majority_acc": values["majority_acc"]}
