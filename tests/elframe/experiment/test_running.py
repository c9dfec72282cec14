"""A run from end to end: what the solver sees, and what survives a fault."""

import errno
import subprocess
import sys
import time

import numpy as np
import pytest

import elframe
from elframe import Answer, Config, ElframeError, Model
from elframe.hashing import derive_seed

NOISY = {"env": "toy", "solver": "guess", "games": 20, "options": {"solver.noise": 0.3}}


@pytest.fixture
def handed(toy_plugin, monkeypatch):
    """What the last `search` or `recall` solver was handed."""
    seen = {}
    for method in ("__init__", "fit", "solve"):

        def spy(self, argument, method=method, real=getattr(toy_plugin.Search, method)):  # noqa: B008
            seen[method] = argument
            return real(self, argument)

        monkeypatch.setattr(toy_plugin.Search, method, spy)
    return seen


@pytest.mark.parametrize("scramble", [False, True])
@pytest.mark.parametrize(("interpreter", "extra"), [("exact", []), ("borrowed", ["syntax"])])
def test_search_with_the_true_meaning_is_perfect(scramble, interpreter, extra):
    run = elframe.run(
        env="toy", solver="search", games=12, interpreter=interpreter, scramble=scramble
    )
    assert [run.metrics[name] for name in ("r_acc", "nrs", "t_acc")] == [1, 1, 1]
    assert run.summary["given"] == ["rule list", f"{interpreter} interpreter", *extra]
    assert sum(kind["games"] for kind in run.summary["by_kind"].values()) == 12
    assert all(score.hits == score.board and score.rank >= 1 for score in run.scores)


def test_a_solver_gets_nothing_that_it_did_not_declare(handed):
    run = elframe.run(env="toy", solver="recall", games=3, seed=5, rules=2, observations=1)
    setup, training = handed["__init__"], handed["fit"]
    assert (setup.rules, setup.interpreter, run.summary["given"]) == (None, None, [])
    assert setup.seed == derive_seed(5, "solver")
    shown = {symbol for element in training.observations.elements for symbol in element}
    assert all(set(p.observations.elements.alphabet) == shown for p in training.phenomena)


def test_an_alphabet_gives_away_no_symbol_that_is_absent(toy, handed):
    game = toy.benchmark.games[0]
    reds = toy.semantics.elements[:1]
    list(Model(Config(env="toy", solver="recall")).solver.solve([elframe.Game(game.board, reds)]))
    assert handed["solve"][0].queries.alphabet == (("r", "red"),)


def test_scrambling_hides_every_token_and_changes_no_score(toy, handed):
    plain = elframe.run(env="toy", solver="recall", games=10)
    scrambled = elframe.run(env="toy", solver="recall", games=10, scramble=True)
    training = handed["fit"]
    batches = [training.observations.elements, *(game.queries for game in handed["solve"])]
    fields = {field for batch in batches for symbol in batch.alphabet for field in symbol}
    assert (len(training.words), len(fields)) == (11, 6)
    assert training.words.isdisjoint(fields)
    assert (training.words | fields).isdisjoint({*toy.training.words, "r", "g", "b"})
    assert scrambled.scores == plain.scores
    assert scrambled.games == plain.games
    assert scrambled.summary["fingerprints"] == plain.summary["fingerprints"]


def test_real_words_mean_nothing_behind_the_scramble(toy, handed):
    elframe.run(env="toy", solver="search", interpreter="exact", games=1, scramble=True)
    setup, [game] = handed["__init__"], handed["solve"]
    assert np.isnan(setup.interpreter.probabilities(["first is red"], game.queries)).all()
    revealed = list(map(Model(Config(env="toy", scramble=True)).problem.naming.reveal, setup.rules))
    assert revealed != sorted(revealed) == toy.semantics.rules


def test_the_two_seeds_are_separate():
    first, second = (elframe.run(**NOISY, seed=seed, benchmark_seed=0) for seed in (0, 1))
    assert first.summary["fingerprints"] == second.summary["fingerprints"]
    assert first.metrics != second.metrics
    assert elframe.run(**NOISY).metrics == first.metrics
    assert first.metrics["r_acc"] is None


def test_predictions_are_in_order_and_null_when_unknown(toy, tmp_path, read_lines):
    path = tmp_path / "answers.jsonl"
    run = elframe.run(env="toy", solver="recall", strict=True, games=3, predictions=path)
    games = toy.benchmark.games[:3]
    assert read_lines(path) == [{"id": g.id, "explanation": None, "tags": None} for g in games]
    assert (run.metrics["answered"], run.metrics["r_acc"], run.metrics["t_acc"]) == (0, 0, 0)


def test_an_error_in_a_game_loses_no_other_answer(toy):
    broken = [toy.benchmark.games[position].id for position in (0, 7, 8, 19)]
    sound = elframe.run(**NOISY)
    run = elframe.run(**NOISY | {"options": NOISY["options"] | {"solver.broken": broken}})
    assert run.summary["errors"] == 4
    for score, expected in zip(run.scores, sound.scores, strict=True):
        if score.id in broken:
            assert f"RuntimeError: cannot solve {score.id}" in score.error
        else:
            assert score == expected


@pytest.mark.parametrize(
    ("answers", "message"),
    [([], "without an answer"), ([Answer(np.ones(3, bool))], "not 61 booleans")],
)
def test_a_solver_that_never_answers_properly_fails(toy_plugin, monkeypatch, answers, message):
    monkeypatch.setattr(toy_plugin.Guess, "solve", lambda self, games: iter(answers))
    with pytest.raises(ElframeError, match=f"failed on every game.*{message}"):
        elframe.run(**NOISY)


def test_a_killed_run_resumes_and_the_next_starts_afresh(home, tmp_path, listener):
    gate = tmp_path / "gate"
    settings = NOISY | {"options": NOISY["options"] | {"solver.gate": str(gate)}}
    child = subprocess.Popen([sys.executable, "-c", f"import elframe; elframe.run(**{settings})"])
    while child.poll() is None and not any(tmp_path.glob("gate.*")):
        time.sleep(0.02)
    child.kill()
    child.wait()
    gate.mkdir()
    [journal] = home.glob("cache/answers/*/answers.journal")
    journal.write_bytes(journal.read_bytes()[:-20])
    assert elframe.list_runs() == []
    resumed, fresh = (elframe.run(**settings, progress=listener) for _ in range(2))
    assert [note for note in listener.notes if "Resuming" in note] == [
        "Resuming with the 9 answers of an earlier run."
    ]
    assert resumed.scores == fresh.scores


def test_a_full_disk_stores_no_half_run_and_keeps_the_answers(home, monkeypatch, listener):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("zipfile.ZipFile.writestr", full)
        elframe.run(env="toy", solver="recall", games=5)
    assert list(home.glob("runs/*")) == []
    resumed = elframe.run(env="toy", solver="recall", games=5, progress=listener)
    assert "Resuming with the 5 answers of an earlier run." in listener.notes
    assert resumed.games == elframe.run(env="toy", solver="recall", games=5).games


def test_tagging_by_each_interpreter(toy):
    phenomenon = toy.training.phenomena[0]
    seen = list(map(toy.environment.universe.format, phenomenon.observations.elements))
    for settings in ({}, {"interpreter": "learned", "solver": "recall", "scramble": True}):
        tags = elframe.tag(phenomenon.explanation, seen, env="toy", **settings)
        assert tags == phenomenon.observations.tags.tolist()
    with pytest.raises(ElframeError, match="never shows the word 'rde'"):
        elframe.tag("first is rde", seen, env="toy", interpreter="learned", solver="recall")
    with pytest.raises(ElframeError, match="does not learn an interpreter"):
        elframe.tag("first is red", seen, env="toy", interpreter="learned", solver="guess")


def test_a_solver_never_sees_a_users_game_ids(tmp_path, write_lines):
    observations = [["rgbb", True], ["bbbb", False]]
    write_lines(tmp_path / "train.jsonl", [{"explanation": "a b", "observations": observations}])
    game = {"id": "first-is-red", "observations": observations, "queries": ["rrrr"]}
    write_lines(tmp_path / "test.jsonl", [game])
    run = elframe.run(data=tmp_path, solver="guess", options={"solver.broken": "first-is-red"})
    assert [(score.id, score.error) for score in run.scores] == [("first-is-red", None)]


def test_attributes_that_contradict_the_environment_are_refused():
    assert elframe.tag("first is red", [[["r", "red"], "g", "b", "b"]], env="toy") == [True]
    with pytest.raises(elframe.ElframeError, match=r'should be \["r", "red"\]'):
        elframe.tag("first is red", [[["r", "blue"], "g", "b", "b"]], env="toy")


READS_A_FILE = """
from pathlib import Path
import attrs, elframe, elframe_toy

@attrs.frozen
class Options:
    file: str = elframe.option("", "Holds the length")

def build(options):
    return elframe_toy.build(elframe_toy.ToyOptions(int(Path(options.file).read_text())))

@elframe.hookimpl
def elframe_environments():
    return [elframe.EnvironmentSpec("filed", "", "elframe_filed:build", options=Options)]
"""


def test_a_file_named_by_an_option_is_part_of_the_cache_key(install_plugin, tmp_path):
    install_plugin("elframe_filed", READS_A_FILE)
    config = elframe.Config(env="filed", options={"env.file": str(tmp_path / "length")})
    for length in (4, 5):
        (tmp_path / "length").write_text(str(length))
        assert elframe.Problem(config).training.observations.elements.places == length
