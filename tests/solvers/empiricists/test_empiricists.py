from pathlib import Path

import pytest

import elframe
from elframe import ElframeError


@pytest.mark.parametrize("solver", ["emp-r", "emp-c"])
def test_empiricists_beat_the_majority_tag(trained, solver):
    run = elframe.run(solver=solver, **trained)
    assert run.metrics["t_acc"] > run.metrics["majority_acc"] + 0.05


def test_a_wider_beam_changes_no_tag_of_the_conscious_empiricist(trained):
    narrow = elframe.run(solver="emp-c", **trained)
    wide = elframe.run(env="toy", solver="emp-c", options=trained["options"] | {"solver.beams": 10})
    assert wide.metrics["t_acc"] == narrow.metrics["t_acc"]
    assert [run.summary["cost"]["generator"] for run in (narrow, wide)] == [1, 10]


def test_explaining_with_the_radical_empiricist_is_refused_before_training(home):
    with pytest.raises(ElframeError, match="gives no explanations"):
        elframe.explain({"rgbb": True}, env="toy", solver="emp-r")
    assert not list(home.rglob("*.safetensors"))


@pytest.mark.parametrize("name", ["crn", "emp-c", "paper"])
def test_an_empty_board_gets_an_answer(toy, name):
    game = toy.benchmark.games[0]
    solver = elframe.load(Path(__file__).parents[2] / "stored/format-1" / name).solver
    [answer] = solver.solve([elframe.Game(game.board[:0], game.queries)])
    assert len(answer.tags) == len(game.queries)
