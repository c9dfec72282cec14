from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elframe import ConjectureGenerator, Elements, Interpreter, Observations
from elframe.search import criticism
from elframe.search.loop import SearchLoop
from elframe.search.questions import choose_question


class Table(Interpreter):
    """Explanations and elements are the numbers of its rows and columns."""

    def __init__(self, chances):
        self.chances, self.asked = np.array(chances, dtype=np.float32), set()

    def probabilities(self, explanations, elements):
        self.asked.update(explanations)
        columns = [int(element[0][0]) for element in elements]
        return self.chances[np.ix_(list(map(int, explanations)), columns)]


class Counting(ConjectureGenerator):
    """Proposes from the first row on, and revises from the last row back."""

    def __init__(self, rows, counts):
        self.rows, self.counts = [str(row) for row in range(rows)], counts

    def stages(self, budget):
        return [min(count, budget) for count in self.counts]

    def propose(self, boards, count):
        return [self.rows[:count] for _ in boards]

    def revise(self, board, refuted):
        return self.rows[::-1]


def numbers(count):
    return Elements.of(((str(column),),) for column in range(count))


def board(tags):
    return Observations(numbers(len(tags)), np.array(tags, dtype=bool))


@given(st.integers(0, 10**6), st.integers(1, 60), st.integers(1, 80), st.booleans())
def test_early_exits_pick_the_winner_of_the_plain_loop(seed, rows, columns, in_rounds):
    random = np.random.RandomState(seed)
    chances = random.choice([0.1, 0.9, np.nan], (rows, columns), p=[0.48, 0.48, 0.04])
    boards = [board(chances[random.randint(rows)] > 0.5), board(random.rand(columns) > 0.5)]
    loop = SearchLoop(Counting(rows, [4, rows]), Table(chances), rows)
    with patch.object(criticism, "FEW", 0 if in_rounds else rows):
        searches = loop.search(boards)
    for search, each in zip(searches, boards, strict=True):
        hits = np.where(each.tags, chances == 0.9, chances == 0.1).sum(axis=1)
        assert int(search.ranking[0].explanation) == hits.argmax()
        if not search.solved:
            best = np.argsort(-hits, kind="stable")[: criticism.LEADERS].tolist()
            assert [int(c.explanation) for c in search.ranking[: len(best)]] == best
        assert all(c.hits == hits[int(c.explanation)] for c in search.ranking)


@pytest.mark.parametrize("budget", [1, 10, 37])
def test_the_budget_counts_revisions_too(budget):
    table = Table(np.zeros((100, 3)))
    [search] = SearchLoop(Counting(100, [4, 8]), table, budget).search([board([1, 1, 0])])
    assert len(table.asked) == search.cost["conjectures"] == budget


def test_a_revision_can_win():
    table = Table([[0, 0]] * 99 + [[1, 0]])
    [search] = SearchLoop(Counting(100, [4]), table, 10).search([board([1, 0])])
    assert search.solved and search.ranking[0].explanation == "99"


def test_only_a_thorough_search_goes_on_after_a_fit():
    loop = SearchLoop(Counting(20, [2, 10]), Table([[1, 0]] * 20), 15)
    assert len(loop.search([board([1, 0])])[0].ranking) == 2
    assert len(loop.exhaust(loop.propose_all(board([1, 0]))).ranking) == 15


def test_the_question_splits_the_survivors_most_evenly():
    table = Table([[1, 1, 1], [1, 1, 0], [1, 1, 0.1], [1, 0, 1], [0, 1, 0]])
    assert choose_question(table, ["0", "1", "2", "3", "4"], numbers(3)) == 2
    assert choose_question(table, ["1", "2"], numbers(3)) is None


def test_one_dissenter_among_many_survivors_is_still_asked_about():
    chances = np.ones((1000, 300))
    chances[997, 290] = 0
    assert choose_question(Table(chances), list(map(str, range(1000))), numbers(300)) == 290


def test_to_abstain_is_not_to_disagree():
    table = Table([[1, 1, 1], [np.nan, np.nan, np.nan], [np.nan, 1, 0]])
    assert choose_question(table, ["0", "1"], numbers(3)) is None
    assert choose_question(table, ["0", "1", "2"], numbers(3)) == 2


def test_an_uneven_split_among_few_candidates_is_still_asked_about():
    assert choose_question(Table(np.eye(6)), list("012345"), numbers(6)) == 0
