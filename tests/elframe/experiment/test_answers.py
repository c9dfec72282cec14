"""What becomes of a solver's answers: their tags, their costs, their errors and their file."""

import os
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pytest

import elframe
from elframe import Answer, ElframeError

SMALL = {"env": "toy", "games": 4, "rules": 20}

FLAKY = """
import os
import numpy as np
import elframe

class Flaky(elframe.Solver):
    def __init__(self, setup): pass
    def solve(self, games):
        for game in games:
            if os.path.exists("broken" + game.id):
                raise RuntimeError("a passing fault")
            os.makedirs("solved/" + game.id)
            yield elframe.Answer(np.ones(len(game.queries), dtype=bool))

@elframe.hookimpl
def elframe_solvers():
    return [elframe.SolverSpec("flaky", "", "elframe_flaky:Flaky")]
"""


def answering(reply):
    class Mine(elframe.Solver):
        def solve(self, games):
            return map(reply, games)

    return Mine


def test_explanations_alone_score_as_they_do_in_a_file(toy, tmp_path):
    key, first = toy.benchmark.key, toy.benchmark.games[0].id
    rules = {name: f"I see.\n`{key[name].explanation}`." for name in key} | {first: "no idea"}
    solver = answering(lambda game: Answer(explanation=rules[game.id]))
    run = elframe.run(**SMALL, solver=solver, predictions=tmp_path / "answers.jsonl")
    scored = elframe.score(tmp_path / "answers.jsonl", name="file", **SMALL)
    assert (run.metrics["r_acc"], run.metrics["t_acc"]) == (0.75, 0.75)
    assert (run.scores, run.record.given) == (scored.scores, ["exact interpreter"])
    assert run.record.notes[-1].startswith("Ill-formed explanations of Mine")


def test_with_no_environment_they_stop_the_run_with_a_hint():
    data = {"test": [{"observations": [], "queries": ["a"]}]}
    with pytest.raises(ElframeError, match=r"an explanation and no tags.*`env`"):
        elframe.run(data=data, solver=answering(lambda game: Answer(explanation="has a")))


@pytest.mark.parametrize("usd", [0.0085, Decimal("0.0085"), np.float32(0.0085)])
def test_a_fractional_cost_survives(usd):
    solver = answering(lambda game: Answer(cost={"usd": usd}))
    assert elframe.run(**SMALL, solver=solver).record.cost == pytest.approx({"usd": 0.0085})


def test_the_searches_for_questions_are_part_of_the_cost(toy):
    settings = {"solver": "exhaustive", "interpreter": "exact", "active": 2, **SMALL}
    chosen, drawn = (elframe.run(**settings, questions=q).record.cost for q in ("chosen", "random"))
    assert (chosen["questions"], drawn["conjectures"]) == (2, len(toy.semantics.rules))
    assert chosen["conjectures"] == 3 * drawn["conjectures"]
    # Each search holds every rule against the two opening examples at least.
    assert chosen["interpreter"] > drawn["interpreter"] + 2 * 2 * drawn["conjectures"]


@pytest.mark.parametrize(
    ("command", "settings", "solved"),
    [(elframe.compare, {}, 1), (elframe.compare, {"fresh": True}, 4), (elframe.run, {}, 4)],
)
def test_after_errors_a_sweep_solves_only_those_games_again(
    toy, install_plugin, monkeypatch, tmp_path, command, settings, solved
):
    install_plugin("elframe_flaky", FLAKY)
    monkeypatch.chdir(tmp_path)
    (fault := tmp_path / f"broken{toy.benchmark.games[2].id}").touch()
    assert elframe.run(**SMALL, solver="flaky").record.errors == 1
    fault.unlink()
    (tmp_path / "solved").rename("before")
    command(**SMALL, solver="flaky", **settings)
    assert len(list((tmp_path / "solved").iterdir())) == solved
    assert elframe.list_runs()[-1].metrics["answered"] == 1


@pytest.mark.parametrize(
    "content", [b'{"id": "g", "answers": [true], "explanation": "a"}', b"notes", b"\xff\x00"]
)
def test_predictions_replace_only_predictions(tmp_path, content):
    (path := tmp_path / "file.jsonl").touch()
    for _ in range(2):
        elframe.run(**SMALL, solver="guess", predictions=path)
    path.write_bytes(content)
    with pytest.raises(ElframeError, match="holds something other than predictions"):
        elframe.run(**SMALL, solver="guess", predictions=path)
    assert path.read_bytes() == content


def test_a_killed_save_leaves_nothing_in_the_folder_and_the_next_tidies_up(tmp_path):
    save = f"run(**{SMALL}, solver='recall', save={str(tmp_path / 'model')!r})"
    die = "elframe_toy.Search.solve = lambda *_: os._exit(9)"
    program = f"import os, elframe, elframe_toy; {die}; elframe.{save}"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 9
    assert list((tmp_path / "model").iterdir()) == []
    elframe.run(**SMALL, solver="recall", save=tmp_path / "model")
    assert list(tmp_path.rglob("*draft*")) == []


def test_a_read_only_home_serves_a_warm_run(home, tmp_path, monkeypatch, listener):
    settings = {"load": tmp_path / "model", "interpreter": "exact", "games": 4}
    elframe.run(**SMALL, solver="recall", interpreter="exact", save=tmp_path / "model")
    warm = elframe.run(**settings)
    before = {path: path.stat().st_mtime_ns for path in home.rglob("*")}
    # Root may write anywhere, so the refusal is simulated, and any write would show.
    monkeypatch.setattr(os, "access", lambda path, mode: not str(path).startswith(str(home)))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert elframe.run(**settings, progress=listener).scores == warm.scores
    assert "so the run is kept in" in listener.notes[-1]
    assert {path: path.stat().st_mtime_ns for path in home.rglob("*")} == before


def test_a_model_tags_a_folder_of_games_alone_with_any_board(tmp_path, write_lines, read_lines):
    elframe.run(**SMALL, solver="recall", interpreter="exact", save=tmp_path / "model")
    boards = [[], [["rgbb", True]], [["rgbb", False], ["rrrr", False]]]
    games = [{"observations": board, "queries": ["gggg", "rgbb"]} for board in boards]
    write_lines(tmp_path / "games/test.jsonl", games)
    for solver in ({"load": tmp_path / "model"}, {"env": "toy", "solver": "exhaustive"}):
        settings = {"data": tmp_path / "games", "interpreter": "exact", "allow_seen": True}
        elframe.run(**solver, **settings, predictions=tmp_path / "p.jsonl")
        assert [line["tags"][1] for line in read_lines(tmp_path / "p.jsonl")][1:] == [True, False]
