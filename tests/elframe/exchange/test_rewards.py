import pytest

import elframe
from elframe import Config, ElframeError, Game, Problem, reward


def test_a_reward_goes_by_meaning(toy):
    game = toy.test.games[0]
    truth = toy.test.key[game.id].explanation
    other = toy.semantics.members[toy.semantics.class_of(truth)][-1]
    for form in (game, game.id, {"id": game.id}, toy.test.key[game.id]):
        assert reward("toy", form, other) == reward(toy, form, f"I see.\nRule: `{truth}`.") == 1
    for wrong in ("first is red and first isnt red", "is is", "", None):
        assert reward("toy", game, wrong) == 0
    phenomenon = toy.training.phenomena[0]
    assert reward(toy.environment, phenomenon, phenomenon.explanation) == 1


def test_a_game_of_another_benchmark_is_known_by_its_board(tmp_path, read_lines):
    elframe.export(tmp_path, env="toy", seed=5, games=1)
    [game], [key] = (read_lines(tmp_path / f"{name}.jsonl") for name in ("test", "key"))
    assert reward("toy", game, key["explanation"]) == 1
    assert reward("toy", game["id"], key["explanation"], seed=5) == 1
    with pytest.raises(ElframeError, match="No game has the id"):
        reward("toy", game["id"], key["explanation"])


def test_a_board_that_settles_nothing_is_refused(toy):
    game = toy.test.games[0]
    with pytest.raises(ElframeError, match="meanings fit its board"):
        reward("toy", Game(game.board[:2], game.queries), "first is red")


def test_a_scrambled_problem_rewards_only_its_own_words():
    problem = Problem(Config(env="toy", scramble=True))
    game = problem.test.games[0]
    truth = problem.test.key[game.id].explanation
    assert [reward(problem, game, text) for text in (problem.naming.hide(truth), truth)] == [1, 0]
