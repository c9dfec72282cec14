import json

import pytest

import elframe
from elframe import Config, Problem

SPY = """
import numpy as np
import elframe

asked, solved, interrupt_at = [], [], []

class Spy(elframe.Solver):
    def __init__(self, setup): pass
    def fit(self, training): pass

    def ask(self, board, candidates):
        asked.append((board, candidates))
        return None if len(board) == 5 else len(candidates) - 1

    def solve(self, games):
        for game in games:
            if len(solved) in interrupt_at:
                raise KeyboardInterrupt
            solved.append(game)
            yield elframe.Answer(np.ones(len(game.queries), dtype=bool))

@elframe.hookimpl
def elframe_solvers():
    return [elframe.SolverSpec("spy", "", "elframe_spy:Spy")]
"""


@pytest.fixture
def spy(install_plugin):
    install_plugin("elframe_spy", SPY)
    return __import__("elframe_spy")


@pytest.mark.parametrize("length", [4, 8])
def test_questions_are_answered_truly_and_never_touch_the_queries(spy, length):
    settings = {"env": "toy", "games": 4, "active": 10, "options": {"env.length": length}}
    run, problem = elframe.run(solver="spy", **settings), Problem(Config.of(**settings))
    assert run.summary["cost"]["questions"] == 3
    assert [score.board for score in run.scores] == [5] * 4
    for number, game in enumerate(spy.solved):
        turns = spy.asked[4 * number : 4 * number + 4]
        assert turns[0][0].tags.tolist() == [True, False]
        assert list(game.board.elements[2:]) == [list(offered)[-1] for _, offered in turns[:3]]
        assert set(game.queries).isdisjoint(game.board.elements)
        for board, offered in turns:
            assert set(offered).isdisjoint([*game.queries, *board.elements])
        rule = problem.benchmark.key[problem.benchmark.games[number].id].explanation
        [truth] = problem.environment.interpreter.tag([rule], game.board.elements)
        assert game.board.tags.tolist() == truth.tolist()


def test_the_ideal_board_of_a_small_universe_is_not_handed_over(spy, toy):
    elframe.run(env="toy", solver="spy", games=20, active=1)
    offered = [
        element in set(candidates)
        for game, (_, candidates) in zip(toy.benchmark.games, spy.asked, strict=False)
        for element in game.board.elements
    ]
    assert 0.35 < sum(offered) / len(offered) < 0.6


def test_random_questions_need_no_choice_and_share_the_games(spy):
    chosen = elframe.run(env="toy", solver="spy", games=3, active=6)
    chance = elframe.run(env="toy", solver="guess", games=3, active=6, questions="random")
    assert chance.summary["cost"]["questions"] == 6
    assert chance.summary["label"] == "guess:active=6,questions=random"
    assert chance.summary["fingerprints"] == chosen.summary["fingerprints"]


def test_an_interrupted_run_keeps_the_boards_that_were_built(spy):
    spy.interrupt_at.append(2)
    with pytest.raises(KeyboardInterrupt):
        elframe.run(env="toy", solver="spy", games=4, active=2)
    spy.interrupt_at.clear()
    run = elframe.run(env="toy", solver="spy", games=4, active=2)
    assert len(spy.solved) == 4
    assert [len(game["board"]) for game in run.games] == [4] * 4


@pytest.mark.parametrize("scramble", [[], ["--scramble"]])
def test_exact_search_finds_every_rule_and_stops_early(cli, scramble):
    flags = ("--solver", "exhaustive", "--interpreter", "exact", "-o", "env.length=6", *scramble)
    output = cli("run", "--env", "toy", *flags, "--active", 30, "--games", 8, "--json").stdout
    summary = json.loads(output)
    assert summary["metrics"]["r_acc"] == 1
    assert 3 < summary["cost"]["questions"] < 15


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--active", 5], "cannot choose questions"),
        (["--active", 0], "--active must be at least 1"),
        (["--questions", "random"], "--questions needs --active"),
        (["--active", 5, "--data", "."], "files cannot answer questions"),
    ],
)
def test_what_cannot_work_is_refused(cli, flags, complaint):
    assert complaint in cli("run", "--env", "toy", "--solver", "guess", *flags, status=1).stderr


def test_a_comparison_has_a_column_for_the_questions(cli):
    solver = "guess:active=7,questions=random"
    lines = cli("compare", "--env", "toy", "--solver", solver, "--games", 2).stdout.splitlines()
    header = next(number for number, line in enumerate(lines) if " questions" in line)
    assert lines[header + 2][lines[header].index(" questions") :].split()[0] == "7"
