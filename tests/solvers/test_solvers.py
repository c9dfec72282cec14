import json
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
import torch

import elframe
import elframe_solvers
from elframe import Config, ElframeError, Game, Model, Observations
from elframe_solvers.data.dataset import Dataset

QUICK = {"solver.effort": 0.1}
SOLVERS = ["crn", "emp-r", "emp-c"]


def test_crn_learns_to_find_unseen_rules(trained):
    run = elframe.run(solver="crn", **trained)
    assert run.metrics["r_acc"] >= 0.85
    assert not run.summary["given"]


def test_scrambling_changes_no_score(trained):
    plain, scrambled = (elframe.run(scramble=on, **trained) for on in (False, True))
    assert scrambled.metrics["r_acc"] == pytest.approx(plain.metrics["r_acc"], abs=0.1)


def test_dreams_beat_no_dreams_on_few_conjectures(trained):
    dreaming = elframe.run(conjectures=3, **trained)
    dreamless = elframe.run(env="toy", conjectures=3, options=QUICK | {"solver.dreaming": False})
    assert dreaming.metrics["r_acc"] > dreamless.metrics["r_acc"]
    assert (
        max(dreaming.summary["cost"]["conjectures"], dreamless.summary["cost"]["conjectures"]) <= 3
    )


def test_strict_answers_only_what_fits_the_whole_board(trained):
    model = Model(Config(strict=True, conjectures=1, **trained))
    games = model.problem.benchmark.games
    answers = list(model.solver.solve(games))
    assert {answer.tags is None for answer in answers} == {True, False}
    for game, answer in zip(games, answers, strict=True):
        best = answer.rivals[0].hits if answer.tags is None else answer.hits
        assert (best == len(game.board)) == (answer.tags is not None)


def test_exhaustive_search_is_perfect_with_the_exact_interpreter_and_good_without(trained):
    exact = elframe.run(solver="exhaustive", interpreter="exact", env="toy")
    assert exact.metrics["r_acc"] == exact.metrics["nrs"] == 1
    assert elframe.run(solver="exhaustive", **trained).metrics["r_acc"] >= 0.85


def test_exhaustive_search_skips_and_counts_rules_with_unseen_words():
    settings = {"rules": 200, "observations": 10, "games": 2, "options": {"solver.effort": 0.002}}
    cost = elframe.run(env="odeen", solver="exhaustive", **settings).summary["cost"]
    assert (cost["conjectures"], cost["skipped"]) == (23_422, 1_372)


def test_chosen_questions_find_the_rule(trained):
    assert elframe.run(active=12, games=12, **trained).metrics["r_acc"] >= 0.75


@pytest.mark.parametrize("solver", SOLVERS)
def test_tiny_boards_and_no_queries_are_answered(trained, solver):
    model = Model(Config(solver=solver, **trained))
    board, queries = (game := model.problem.benchmark.games[0]).board, game.queries
    one = Observations(board.elements[:1], board.tags[:1])
    answers = model.solver.solve([Game(one, queries[:1]), Game(board, queries[:0])])
    assert [len(answer.tags) for answer in answers] == [1, 0]


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_least_data_still_runs(tmp_path, write_lines, solver):
    observations = [["ab", True], ["b", False]]
    write_lines(tmp_path / "train.jsonl", [{"explanation": "has a", "observations": observations}])
    write_lines(tmp_path / "test.jsonl", [{"observations": observations, "queries": ["abz", "b"]}])
    run = elframe.run(data=tmp_path, solver=solver, options={"solver.effort": 0.002})
    assert (run.summary["games"], run.summary["errors"]) == (1, 0)


@pytest.mark.parametrize("solver", [*SOLVERS, "exhaustive"])
def test_a_loaded_model_gives_the_same_answers_with_no_cache(
    trained, solver, tmp_path, monkeypatch
):
    first, second = tmp_path / "first.jsonl", tmp_path / "second.jsonl"
    saved = elframe.run(solver=solver, save=tmp_path / "model", predictions=first, **trained)
    monkeypatch.setenv("ELFRAME_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.setattr(Dataset, "__init__", None)
    state = torch.get_rng_state()
    loaded = elframe.run(load=tmp_path / "model", predictions=second)
    assert first.read_text() == second.read_text()
    assert loaded.summary["fingerprints"] == saved.summary["fingerprints"]
    assert torch.equal(torch.get_rng_state(), state)
    kinds = {path.suffix for path in (tmp_path / "model").rglob("*.*")}
    assert kinds == {".json", ".safetensors"}


@pytest.mark.parametrize("scramble", [False, True])
def test_a_loaded_model_tags_and_explains_plain_strings(trained, tmp_path, cli, scramble):
    Model(Config(scramble=scramble, **trained)).save(tmp_path / "model")
    model = elframe.load(tmp_path / "model")
    assert model.tag("first is red", ["rgbb", "grrr"]) == [True, False]
    assert model.tag("first is red", "rggg") is True
    rows = ["".join(beads) for beads in product("rgb", repeat=4)]
    board = {row: row[0] == "r" or row[1] == "b" for row in rows[::2]}
    found = model.explain(board).explanation
    assert elframe.tag(found, rows, env="toy") == [row[0] == "r" or row[1] == "b" for row in rows]

    lines = [f"{row},{tag}" for row, tag in board.items()]
    (tmp_path / "board.csv").write_text("\n".join(["element,tag", *lines]))
    assert found in cli("explain", "--load", tmp_path / "model", tmp_path / "board.csv").stdout
    tagged = cli("tag", "--load", tmp_path / "model", "--json", "last is blue", "rrrb", "brrr")
    assert json.loads(tagged.stdout) == [True, False]


def test_an_ill_formed_explanation_is_read_with_a_warning(trained, listener):
    elframe.tag("first is red", ["rgbb"], interpreter="learned", progress=listener, **trained)
    assert listener.notes == ["These tags are a learned interpreter's guess, and can be wrong."]
    elframe.tag("red is first", ["rgbb"], interpreter="learned", progress=listener, **trained)
    assert "ill formed" in listener.notes[1]


def test_a_model_says_what_it_never_learned(trained, tmp_path):
    with pytest.raises(ElframeError, match="learns nothing to save"):
        elframe.run(solver="exhaustive", interpreter="exact", save=tmp_path / "none", env="toy")
    dreamless = QUICK | {"solver.dreaming": False}
    elframe.run(env="toy", interpreter="exact", options=dreamless, save=tmp_path / "half")
    assert elframe.run(load=tmp_path / "half", interpreter="exact").metrics["r_acc"] > 0.5
    with pytest.raises(ElframeError, match="learned no interpreter"):
        elframe.load(tmp_path / "half")


def test_solvers_know_no_environment():
    sources = list(Path(elframe_solvers.__file__).parent.rglob("*.py"))
    assert any(path.parent.name == "evaluators" for path in sources)
    for path in sources:
        source = path.read_text(encoding="utf-8")
        assert not re.search("odeen|peano|pyramid|at_least|touching", source, re.IGNORECASE), path


def test_the_entry_point_imports_no_torch():
    code = "import sys, elframe_solvers.plugin; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
