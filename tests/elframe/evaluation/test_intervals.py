"""Intervals against known values, and their coverage in seeded simulations."""

import numpy as np
import pytest
from scipy import stats

from elframe.evaluation.intervals import (
    GameScore,
    count_games,
    estimate,
    estimate_lead,
    estimate_over_seeds,
)
from elframe.evaluation.margins import over_games

COVERAGE = 0.93
SIZES = [5, 10, 30, 100, 1000]
_REST = {"kind": None, "held_out": False, "board": 1, "hits": None, "rank": None, "error": None}


def score(name, queries=1, **values):
    return GameScore(id=str(name), content=str(name), queries=queries, values=values, **_REST)


def scores(values, metric="nrs", first=0):
    return [score(name, **{metric: float(value)}) for name, value in enumerate(values, first)]


def covers(found, truth):
    assert found.low <= found.mean <= found.high and found.low < found.high
    return found.low <= truth <= found.high


@pytest.mark.parametrize("wins", [0, 7, 20])
def test_shares_of_games_get_the_exact_binomial_interval(wins):
    found = estimate(scores([1] * wins + [0] * (20 - wins)), "nrs")
    assert found == pytest.approx((wins / 20, *stats.binomtest(wins, 20).proportion_ci()))


def test_a_game_played_twice_narrows_no_interval():
    once = scores([1, 1, 0])
    assert estimate(once * 2, "nrs") == pytest.approx(estimate(once, "nrs"))
    assert estimate_over_seeds([once, once], "nrs") == pytest.approx(estimate(once, "nrs"))


def test_tag_accuracy_counts_tags():
    games = [score("a", 10, t_acc=1.0), score("b", 30, t_acc=0.5)]
    assert estimate(games, "t_acc").mean == 25 / 40
    assert estimate(games, "nrs") is None


def test_seeds_weigh_as_their_games_do():
    assert estimate_over_seeds([scores([0] * 10), scores([1], first=10)], "nrs").mean == 1 / 11


def test_a_stored_game_with_no_answer_has_no_tag_right():
    games = [score("a", t_acc=1, answered=1), score("b", answered=0, all_tags_right=0)]
    assert estimate([*games, score("no key", answered=0)], "t_acc").mean == 0.5


def test_each_metric_counts_the_different_games_that_it_rests_on():
    counts = count_games([score("a", nrs=1, r_acc=1), score("b", nrs=1), score("b", nrs=1)])
    assert (counts["r_acc"], counts["nrs"], counts["t_acc"]) == (1, 2, 0)


@pytest.mark.parametrize("value", [0, 0.5, 1])
@pytest.mark.parametrize("games", [1, 2, 1000])
def test_equal_scores_leave_an_interval_of_some_width(value, games):
    same = scores([value] * games, "t_acc")
    assert covers(estimate_over_seeds([same] * 3, "t_acc"), value)
    assert covers(estimate_lead([same], [same], "t_acc"), 0)


def test_many_games_give_about_the_normal_interval():
    values = np.random.default_rng(0).beta(4, 2, 1000)
    found = estimate(scores(values, "t_acc"), "t_acc")
    assert found.high - found.low == pytest.approx(2 * 1.96 * stats.sem(values), rel=0.1)


@pytest.mark.parametrize("games", SIZES)
@pytest.mark.parametrize(("usual", "rare"), [(1, 0), (1, 0.5), (0.8, 0), (0.5, 1)])
def test_two_scores_are_covered_at_any_odds(games, usual, rare):
    counts, odds = np.arange(min(games, 60) + 1), np.linspace(0, min(1, 30 / games), 300)[:, None]
    samples = [np.where(np.arange(games) < count, rare, usual) for count in counts]
    below, above = np.array([over_games(sample, np.ones(games)) for sample in samples]).T
    error = np.mean(samples, axis=1) - (usual + odds * (rare - usual))
    covered = (error <= below + 1e-12) & (-error <= above + 1e-12)
    assert (stats.binom.pmf(counts, games, odds) * covered).sum(axis=1).min() >= 0.949


@pytest.mark.parametrize("games", SIZES)
@pytest.mark.parametrize("perfect", [0, 0.8, 0.97, 0.998])
@pytest.mark.parametrize("most_queries", [1, 1000])
def test_mostly_perfect_accuracies_are_covered(games, perfect, most_queries):
    random, covered = np.random.default_rng(games), []
    for _ in range(300):
        values = np.where(random.random(games) < perfect, 1, random.beta(2, 1, games))
        queries = most_queries ** random.random(games)
        below, above = over_games(values, queries)
        error = np.average(values, weights=queries) - (perfect + (1 - perfect) * 2 / 3)
        covered.append(-above <= error <= below)
    assert np.mean(covered) >= COVERAGE


def play(random, skill, seeds, luck):
    """Runs whose chance of a win is drawn from a beta distribution. `luck` is `[seeds, games]`."""
    return luck < random.beta(*skill, (seeds, 1))


@pytest.mark.parametrize(("games", "seeds"), [(5, 2), (30, 5), (150, 3)])
@pytest.mark.parametrize("skill", [(19, 1), (6, 6)])
@pytest.mark.parametrize("same_games", [True, False])
def test_means_over_seeds_and_leads_are_covered(games, seeds, skill, same_games):
    random, truth, means, leads = np.random.default_rng(games), skill[0] / sum(skill), [], []
    for _ in range(100):
        luck = random.random((1 if same_games else seeds, games))
        ours, theirs = (
            [scores(won, first=0 if same_games else n * games) for n, won in enumerate(wins)]
            for wins in (play(random, skill, seeds, luck), play(random, (90, 10), seeds, luck))
        )
        means.append(covers(estimate_over_seeds(ours, "nrs"), truth))
        leads.append(covers(estimate_lead(ours, theirs, "nrs"), truth - 0.9))
    assert min(np.mean(means), np.mean(leads)) >= COVERAGE


@pytest.mark.parametrize("games", SIZES)
@pytest.mark.parametrize(("wins", "losses"), [(1, 0), (3, 0), (3, 0.2), (2, 2)])
def test_leads_that_rest_on_a_few_games_are_covered(games, wins, losses):
    """`wins` and `losses` are the expected numbers of games on which two solvers differ."""
    odds, coverage = np.array([wins, losses, games - wins - losses]) / games, 0
    for won, lost in np.ndindex(min(games, 9) + 1, min(games, 7) + 1):
        if (tied := games - won - lost) >= 0:
            halves = np.repeat([1, 0, 0.5], [won, lost, tied])
            below, above = over_games(halves, np.ones(games))
            if -above <= halves.mean() - (1 + odds[0] - odds[1]) / 2 <= below:
                coverage += stats.multinomial.pmf([won, lost, tied], games, odds)
    assert coverage >= COVERAGE
