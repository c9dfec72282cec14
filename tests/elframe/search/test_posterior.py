"""Answers that say how sure they are."""

import numpy as np
import pytest

import elframe
from elframe import ConjectureGenerator, Game, Rationalist, Setup
from elframe.evaluation.calibration import CalibrationBin, calibration, calibration_error

RIVALS = ["first is red", "last is red", "first is red and first is red", "second is blue"]


class Fixed(ConjectureGenerator):
    def __init__(self, priors=None):
        self.priors = priors

    def propose(self, boards, count):
        return [RIVALS for _ in boards]

    def log_prior(self, explanations):
        return self.priors and np.log([self.priors[RIVALS.index(text)] for text in explanations])


def answer(toy, generator):
    universe = toy.environment.universe
    board, queries = (
        elframe.Elements.of(map(universe.parse, texts))
        for texts in (["rggr"] * 16 + ["gggg"] * 16, ["rggr", "rggg", "gggr", "gggg"])
    )
    game = Game(elframe.Observations(board, np.arange(32) < 16), queries)
    solver = Rationalist(Setup(generator=generator, interpreter=toy.environment.interpreter))
    return next(solver.solve([game]))


def test_meanings_that_fit_vote_by_their_priors(toy):
    found = answer(toy, Fixed([0.1, 0.3, 0.1, 0.5]))
    assert (found.explanation, found.rank) == ("last is red", 2)
    assert found.tags.tolist() == [True, False, True, False]
    assert found.probabilities == pytest.approx([1, 0.4, 0.6, 0], abs=0.01)


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize("priors", [[0, 0, 0, 0], [0, 0, 0, 1]])
def test_a_fit_that_the_prior_rules_out_still_has_probabilities(toy, priors):
    found = answer(toy, Fixed(priors))
    assert found.explanation == "first is red"
    assert np.isfinite(found.probabilities).all()


def test_with_no_prior_the_first_fit_wins(toy):
    found = answer(toy, Fixed())
    assert found.explanation == "first is red"
    assert found.probabilities == pytest.approx([1, 8 / 11, 3 / 11, 0], abs=0.01)


def test_calibration_compares_each_tenth_with_the_truth():
    bins = calibration([(np.array([0.0, 0.8, 0.8, 1.0]), np.array([False, True, False, True]))])
    assert bins == [CalibrationBin(1, 0, 0), CalibrationBin(2, 0.8, 0.5), CalibrationBin(1, 1, 1)]
    assert calibration_error(bins) == pytest.approx(0.15)


@pytest.mark.parametrize("board", [4, 8, 20])
def test_probabilities_are_calibrated_whatever_the_board(board):
    run = elframe.run(env="toy", solver="exhaustive", interpreter="exact", board=board)
    assert elframe.Diagnosis.of(run).calibration_error < 0.07
